"""Bilingual lexicons: read in either direction, and joined through a pivot language."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xlmr_transfer.corpora.download import GitHub, fetch
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bilingual import Sides, find_sides, has_loose_words
from xlmr_transfer.corpora.readers.cells import Parser, cell_at, parsers, plain_rows
from xlmr_transfer.corpora.readers.roles import NUMBER
from xlmr_transfer.corpora.readers.tables import Table, best_delimiter, read_tables
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import language_pair
from xlmr_transfer.text.words import plain_spelling

MUSE = "https://dl.fbaipublicfiles.com/arrival/dictionaries/{pair}.txt"
PANSLAVONIC = GitHub("cognates", "ssharoff/cognates", "b8e5edb5af398b11f5c9a96e3221e9993e68e727")
_PANSLAVONIC_LISTS = (
    *("pl-ru.cognates.xz", "cs-ru.cognates.xz", "sk-ru.cognates.xz", "hr-sl.cognates.xz"),
    *("uk-ru-cognates.txt.xz", "sl-ru-cognates.txt.xz", "pl-cs-cognates.txt.xz", "sl-pl-cognates.txt.xz"),
    *("sl-cs-cognates.txt.xz", "cs-sk-cognates.txt.xz"),
)
_LICENCES = {"muse": "cc-by-nc-4.0", "panslav": "gpl-3.0"}
_BETWEEN_TRANSLATIONS = re.compile(r"[,;] +")
_SPACED_MARKS = (" ||| ", " -> ", " - ", " – ", " — ", " = ")

# A lower-cased word or phrase, and its translations, the best first.
Lexicon = dict[str, list[str]]
Pairs = list[tuple[str, str]]


class _Way(NamedTuple):
    backwards: bool
    read: Callable[[], Pairs]


def lexicon_licences(names: Sequence[str]) -> list[str]:
    return [_LICENCES.get(CorpusName.parse(name).source, "unknown") for name in names]


def headword(text: str) -> str:
    return " ".join(plain_spelling(text).lower().split())


def read_pairs(path: Path, encoding: str = "utf-8", languages: tuple[str, str] = ("from", "to")) -> Pairs:
    """Words and their translations. Where a column has scores, the highest come first."""
    notes = Notes()
    rows: list[tuple[float, str, str]] = []
    for table in read_tables(path, encoding, _dialect, notes):
        if sides := find_sides(table, languages):
            rows += _scored_pairs(table, sides, notes)
        if table.name != path.name:
            notes.add(
                "sheet, read as part of the lexicon" if sides else "sheet without two columns, left out", table.name
            )
    if not rows:
        raise UserError(f"{path} is no lexicon. Put a word and its translation on each line, with a tab between.")
    notes.log(str(path))
    return [(word, translation) for _, word, translation in sorted(rows, key=lambda row: -row[0])]


def _scored_pairs(table: Table, sides: Sides, notes: Notes) -> Iterator[tuple[float, str, str]]:
    for place, cells in sides.rows(table, notes):
        if not any(cells):
            continue
        word, translations, score = (cell_at(cells, c).strip('"') for c in [*sides.columns.values(), sides.score])
        if cells[0].startswith("#"):
            notes.add("comment, left out", place)
        elif table.delimiter == " " and has_loose_words(cells):
            notes.add("line of several words and no tab between the languages, left out", place)
        elif word and translations:
            if score and not NUMBER.fullmatch(score):
                notes.add("score that is no number, read as the lowest", place)
            value = float(score.replace(",", ".")) if NUMBER.fullmatch(score) else -math.inf
            yield from ((value, word, translation) for translation in _BETWEEN_TRANSLATIONS.split(translations))
        else:
            notes.add("line without two columns, left out", place)


def _dialect(lines: Sequence[str]) -> tuple[str, Parser]:
    """Between tabs, dashes, semicolons, commas or spaces. All but spaces allow phrases."""
    filled = [line for line in lines if line.strip()]
    spaced: dict[str, Parser] = {mark: partial(plain_rows, mark) for mark in _SPACED_MARKS}
    ways = spaced | parsers(filled)
    delimiter = best_delimiter({mark: 2 * sum(mark in line for line in filled) > len(filled) for mark in ways})
    return delimiter, ways[delimiter]


def _collect(pairs: Pairs) -> Lexicon:
    lexicon = defaultdict(list)
    for word, translation in dict.fromkeys((headword(word), translation) for word, translation in pairs):
        lexicon[word].append(translation)
    return dict(lexicon)


def through(first: Lexicon, second: Lexicon) -> Lexicon:
    """By way of the language that `first` leads into."""
    return _collect(
        [(word, end) for word, pivots in first.items() for pivot in pivots for end in second.get(headword(pivot), ())]
    )


class Lexicons:
    """Those named `FILE:A-B`, `muse:A-B` or `panslav`. Each leads both ways, and is read only when it is used."""

    def __init__(self, names: Sequence[str], encoding: str = "utf-8") -> None:
        self._ways: dict[tuple[str, str], list[_Way]] = defaultdict(list)
        for name in map(CorpusName.parse, names):
            if str(name) == "panslav":
                for file in _PANSLAVONIC_LISTS:
                    self._add((file[:2], file[3:5]), partial(_read_panslavonic, file))
            elif (languages := language_pair(name.config)) is None or languages[0] == languages[1]:
                raise UserError(f"name the languages of the lexicon {name.source}, as in {name.source}:uk-pl.")
            elif name.source == "muse":
                self._add(languages, partial(_read_muse, "-".join(languages)))
            elif Path(name.source).is_file():
                self._add(languages, partial(read_pairs, Path(name.source), encoding, languages))
            else:
                raise UserError(f"there is no lexicon {name.source}. Give a file, muse:A-B or panslav.")

    def find(self, source: str, target: str) -> Lexicon | None:
        """A direct one if there is any, or else by way of a pivot."""
        if (source, target) in self._ways:
            return self._load(source, target)
        pivot = next((end for start, end in self._ways if start == source and (end, target) in self._ways), None)
        if pivot is None or source == target:
            return None
        return through(self._load(source, pivot), self._load(pivot, target))

    def _add(self, languages: tuple[str, str], read: Callable[[], Pairs]) -> None:
        first, second = languages
        self._ways[first, second].append(_Way(False, read))
        self._ways[second, first].append(_Way(True, read))

    def _load(self, start: str, end: str) -> Lexicon:
        pairs = []
        for backwards, read in sorted(self._ways[start, end], key=lambda way: way.backwards):
            pairs += [(second, first) for first, second in read()] if backwards else read()
        return _collect(pairs)


def _read_panslavonic(file: str) -> Pairs:
    return read_pairs(PANSLAVONIC.file(f"lists/{file}"))


def _read_muse(languages: str) -> Pairs:
    return read_pairs(fetch(MUSE.format(pair=languages), "muse", f"{languages}.txt"))
