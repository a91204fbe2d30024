"""Entities among CoNLL-U's features: tags as in `NE=B-PER`, NameTag's `NE=ORG_1` and CorefUD's `Entity=(e1-place)`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.tagged import Tagged, is_surely_a_tag
from xlmr_transfer.text.spans import OUTSIDE, Span

# Names come before CorefUD's mentions, which may be pronouns.
_KEYS = ("ne", "ner", "name", "entity")
_FEATURES = re.compile(r"[^\s|=]{2,}=[^|]*(\|.*)?")
_NUMBERED = re.compile(r"([^-].*?)_(\d+)(?:-|$)")
_BRACKET = re.compile(r"(\()?([^()]+)(\))?")
_PART = re.compile(r"\[\d+/\d+\]")

SpanReader = Callable[[Tagged, str, Notes], list[Span]]


def is_features(cell: str) -> bool:
    return "=" in cell and bool(_FEATURES.fullmatch(cell))


def _parsed(cell: str) -> dict[str, str]:
    return {key.lower(): value for key, _, value in (feature.partition("=") for feature in cell.split("|"))}


def entity_key(column: Sequence[str]) -> str:
    """The feature that holds the entities, if this is a column of features that has one."""
    filled = [cell for cell in column if cell and cell != "_" and not is_surely_a_tag(cell)]
    features = list(filter(is_features, filled))
    keys = {key for cell in features for key in _parsed(cell)} if 2 * len(features) > len(filled) else set()
    return next((key for key in _KEYS if key in keys), "")


def tag_in(cell: str, key: str) -> str:
    """A cell's tag, which in a column of features is the value of `key`."""
    return _parsed(cell).get(key, OUTSIDE) if key and "=" in cell else cell.strip()


def span_reader(tagged: Sequence[Tagged]) -> SpanReader | None:
    """How to read a feature's values, if they mark whole spans and are no tags."""
    values = {value for item in tagged for value in item.tags} - {OUTSIDE, "_", ""}
    if any(value.startswith("(") for value in values):
        return _bracketed_spans
    is_numbered = values and all(re.search(r"_\d+$", value) and not is_surely_a_tag(value) for value in values)
    return _numbered_spans if is_numbered else None


def _numbered_spans(item: Tagged, file: str, notes: Notes) -> list[Span]:
    """Each word lists its entities, the outermost first: `P_1-pf_2`."""
    spans: dict[tuple[str, str], Span] = {}
    for position, value in enumerate(item.tags):
        for type_, number in _NUMBERED.findall(value):
            start = spans[type_, number].start if (type_, number) in spans else position
            spans[type_, number] = Span(start, position + 1, type_)
    return list(spans.values())


def _bracketed_spans(item: Tagged, file: str, notes: Notes) -> list[Span]:
    """`(e1-person-1` opens a mention and `e1)` closes it. Older files have the type first: `(person-1`."""
    spans = []
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for position, value in enumerate(item.tags):
        for opens, content, closes in _BRACKET.findall(value):
            id_, type_ = [*content.split("-"), ""][:2]
            if id_.isalpha() and not type_.isalpha():
                id_, type_ = type_, id_
            if opens:
                opened[id_].append((position, type_))
            if closes and opened[id_]:
                start, type_ = opened[id_].pop()
                place = f"{file}:{item.lines[start]}"
                if not type_[:1].isalpha():
                    notes.add("mention with no type, left out", place)
                    continue
                if _PART.search(id_):
                    notes.add("part of a mention with a gap, read as an entity of its own", place)
                spans.append(Span(start, position + 1, type_, _PART.sub("", id_)))
    for start, _ in (mention for mentions in opened.values() for mention in mentions):
        notes.add("mention that does not close in its sentence, left out", f"{file}:{item.lines[start]}")
    return spans
