"""Bilingual lexicons: read in either direction, and joined through a pivot language."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xlmr_transfer.corpora.download import fetch
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import splitters
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.words import plain_spelling

MUSE = "https://dl.fbaipublicfiles.com/arrival/dictionaries/{pair}.txt"

# A lower-cased word or phrase, and its translations in the order that they were listed.
Lexicon = dict[str, list[str]]


def lexicon_licence(names: Sequence[str]) -> str:
    return "cc-by-nc-4.0" if names and all(name.startswith("muse:") for name in names) else "unknown"


def headword(text: str) -> str:
    return " ".join(plain_spelling(text).lower().split())


def read_pairs(path: Path, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The first two columns, between tabs, semicolons, commas or spaces. Only the first three allow phrases."""
    lines = list(read_lines(path, encoding))
    sample = [line for line in lines[:1000] if line.strip()]
    ways = splitters(sample)
    split = next((way for mark, way in ways.items() if 2 * sum(mark in line for line in sample) > len(sample)), None)
    if split is None:
        raise UserError(f"{path} is no lexicon. Put a word and its translation on each line, with a tab between.")
    notes, pairs = Notes(), []
    for number, cells in enumerate(map(split, lines), 1):
        if len(cells) > 1 and cells[0] and cells[1]:
            pairs.append((cells[0], cells[1]))
        elif any(cells):
            notes.add("line without two columns, left out", f"{path.name}:{number}")
    notes.log(str(path))
    return pairs


def _collect(pairs: Sequence[tuple[str, str]]) -> Lexicon:
    lexicon = defaultdict(list)
    for word, translation in dict.fromkeys((headword(word), translation) for word, translation in pairs):
        lexicon[word].append(translation)
    return dict(lexicon)


def through(first: Lexicon, second: Lexicon) -> Lexicon:
    """By way of the language that `first` leads into."""
    return _collect(
        [(word, end) for word, pivots in first.items() for pivot in pivots for end in second.get(headword(pivot), ())]
    )


def find_lexicon(names: Sequence[str], source: str, target: str, encoding: str = "utf-8") -> Lexicon:
    """From lexicons named `FILE:SOURCE-TARGET` or `muse:SOURCE-TARGET`: direct if there is one, else by a pivot."""
    ways: dict[tuple[str, str], list[tuple[CorpusName, bool]]] = defaultdict(list)
    for name in map(CorpusName.parse, names):
        first, dash, second = name.lang.partition("-")
        if not dash:
            raise UserError(f"name the languages of the lexicon {name.source}, as in {name.source}:en-{target}.")
        ways[first, second].append((name, False))
        ways[second, first].append((name, True))

    def load(start: str, end: str) -> Lexicon:
        pairs = []
        for name, backwards in sorted(ways[start, end], key=lambda way: way[1]):
            if name.source == "muse":
                found = read_pairs(fetch(MUSE.format(pair=name.lang), "muse", f"{name.lang}.txt"))
            else:
                found = read_pairs(Path(name.source), encoding)
            pairs += [(second, first) for first, second in found] if backwards else found
        return _collect(pairs)

    if (source, target) in ways:
        return load(source, target)
    pivot = next((end for start, end in ways if start == source and (end, target) in ways), None)
    if pivot is None:
        raise UserError(
            f"no lexicon leads from {source} to {target}. Give --lexicons one, or two that meet in a pivot."
        )
    return through(load(source, pivot), load(pivot, target))
