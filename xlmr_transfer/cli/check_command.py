"""The command that describes corpora and lists their faults, in Markdown that also reads well in a terminal."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.corpora.settings import ReadOptions

if TYPE_CHECKING:
    from xlmr_transfer.corpora.loading import Corpus
    from xlmr_transfer.corpora.rows import Splits

_LONGEST_MENTION = 80


@dataclass(frozen=True)
class _Lists:
    """Writes lists, cut after so many findings and so many places of each."""

    findings: int | None = 10
    places: int | None = 3

    def section(self, title: str, findings: Sequence[str]) -> Iterator[str]:
        if findings:
            lines = [f"- {_printable(finding)}" for finding in findings[: self.findings]]
            if left_out := len(findings) - len(lines):
                lines.append(f"- and {left_out:,} more (--all lists them)")
            yield f"### {title}\n\n" + "\n".join(lines)

    def counted(self, what: str, places: Sequence[str]) -> str:
        distinct = list(dict.fromkeys(filter(None, places)))
        shown = distinct[: self.places]
        if left_out := len(distinct) - len(shown):
            shown.append(f"and {left_out:,} more")
        return f"{len(places):,} × {what}" + (f" ({', '.join(shown)})" if shown else "")


def register(commands: Any) -> None:
    parser = add_command(commands, check)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="A corpus, as SOURCE[:LANG[,LANG]][@SPLIT].")
    parser.add_argument("--all", action="store_true", help="List every finding and every place, not only the first.")
    add_settings(parser, ReadOptions())


def check(arguments: Namespace) -> None:
    """Count what corpora hold, list their faults with their lines, and find the sentences they share."""
    from xlmr_transfer.corpora.loading import open_corpus
    from xlmr_transfer.corpora.names import expand

    options = apply_settings(ReadOptions(), arguments)
    corpora = {str(name): open_corpus(name, options) for name in expand(arguments.corpora)}
    splits = {name: corpus.named_splits() for name, corpus in corpora.items()}
    lists = _Lists(None, None) if arguments.all else _Lists()
    blocks = ["## Counts", _count_table(splits)]
    for name, corpus in corpora.items():
        blocks += [f"## {_printable(name)}", *(list(_faults(corpus, splits[name], lists)) or ["No faults found."])]
    if len(corpora) > 1:
        blocks += ["## Overlap", *(list(_overlap_of_corpora(splits, lists)) or ["The corpora share no sentence."])]
    print("\n\n".join(blocks))


def _count_table(corpora: dict[str, "Splits"]) -> str:
    """A row for each split and language, and a total for a corpus that has several."""
    from xlmr_transfer.corpora.checks import by_language, count
    from xlmr_transfer.scoring.results import markdown

    counted = []
    for name, splits in corpora.items():
        parts = [(split, *part) for split, rows in splits.items() for part in by_language(rows).items()]
        if len(parts) != 1:
            parts.append(("total", "", [row for rows in splits.values() for row in rows]))
        counted += [([name, split, lang], count(rows)) for split, lang, rows in parts]
    types = sorted({type_ for _, counts in counted for type_ in counts.entities})
    table = [["corpus", "split", "language", "documents", "sentences", "words", "distinct words", "entities", *types]]
    for names, counts in counted:
        numbers = [counts.sentences, counts.words, counts.distinct_words, counts.entities.total()]
        numbers += [counts.entities[type_] for type_ in types]
        table.append([*names, f"{counts.documents:,}" if counts.documents else "-", *map("{:,}".format, numbers)])
    return markdown([[_printable(cell).replace("|", r"\|") for cell in row] for row in table])


def _faults(corpus: "Corpus", splits: "Splits", lists: _Lists) -> Iterator[str]:
    from xlmr_transfer.corpora import checks

    sentences = [sentence for split in splits.values() for sentence in split]
    for title, found in [
        ("Repaired or left out in reading", corpus.notes.places),
        ("Invisible characters", checks.invisible_characters(sentences)),
    ]:
        yield from lists.section(title, [lists.counted(*finding) for finding in found.items()])

    conflicts = [
        f"{_shortened(mention)}: " + "; ".join(lists.counted(*label) for label in labels.items())
        for mention, labels in checks.conflicting_labels(sentences).items()
    ]
    yield from lists.section(f"Mentions labelled in different ways: {len(conflicts):,}", conflicts)

    inside, outside = checks.quoted_mentions(sentences)
    if inside and outside:
        sides = [
            lists.counted(f"{side} the span", [f"{_shortened(mention)} at {place}" for mention, place in found])
            for side, found in [("inside", inside), ("outside", outside)]
        ]
        yield from lists.section("Quotation marks", sides)

    yield from lists.section("Sentences in two splits", _shared(checks.shared_sentences(splits).items(), lists))


def _overlap_of_corpora(corpora: dict[str, "Splits"], lists: _Lists) -> Iterator[str]:
    from xlmr_transfer.corpora.checks import shared_sentences

    parts = {(name, split): rows for name, splits in corpora.items() for split, rows in splits.items()}
    pairs = [
        ((_part_name(corpora, *one), _part_name(corpora, *other)), places)
        for (one, other), places in shared_sentences(parts).items()
        if one[0] != other[0]
    ]
    return lists.section("Sentences in two corpora", _shared(pairs, lists))


def _part_name(corpora: dict[str, "Splits"], corpus: str, split: str) -> str:
    return corpus if len(corpora[corpus]) == 1 else f"{corpus}@{split}"


def _shared(pairs: Iterable[tuple[tuple[str, str], list[tuple[str, str]]]], lists: _Lists) -> list[str]:
    return [
        lists.counted(f"in {one} and in {other}", [f"{here} = {there}" for here, there in places])
        for (one, other), places in sorted(pairs, key=lambda pair: -len(pair[1]))
    ]


def _shortened(mention: str) -> str:
    return mention if len(mention) <= _LONGEST_MENTION else mention[:_LONGEST_MENTION] + "…"


def _printable(text: str) -> str:
    """Control characters, direction marks and line ends are spelled out, so that none acts on the terminal."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else f"<U+{ord(character):04X}>" for character in text)
