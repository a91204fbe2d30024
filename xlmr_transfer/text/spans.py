"""Spans, and the tag schemes that spell them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"
# BIOES, BILOU and BMES differ only in their letters.
_PREFIXES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}

Offsets = Sequence[tuple[int, int]]


class Span(NamedTuple):
    """An entity over `[start, end)`, in words or in characters. Mentions of one thing share an `entity_id`."""

    start: int
    end: int
    type: str
    entity_id: str = ""


def split_tag(tag: str) -> tuple[str, str]:
    """The prefix (B, I, E, S, O, or empty for a bare tag) and the type."""
    if tag == OUTSIDE:
        return OUTSIDE, ""
    if len(tag) > 2 and (tag[:2] in ("B_", "I_") or (tag[1] == "-" and tag[0] in _PREFIXES)):
        return _PREFIXES[tag[0]], tag[2:]
    return "", tag


def to_spans(tags: Sequence[str], *, bare_opens: bool = False) -> list[Span]:
    """Read tags of any scheme. A tag that continues nothing opens an entity, as in IOB1 and IO.

    A bare `PER` continues the entity before it, unless `bare_opens`.
    """
    spans: list[Span] = []
    open_type = None
    for position, tag in enumerate(tags):
        prefix, type_ = split_tag(tag)
        continues = prefix in ("I", "E") or (not prefix and not bare_opens)
        if continues and type_ == open_type:
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif prefix != OUTSIDE:
            spans.append(Span(position, position + 1, type_))
        open_type = None if prefix in (OUTSIDE, "E", "S") else type_
    return spans


def bare_tags_open(tags: Iterable[str]) -> bool:
    """Bare tags are IO, unless `I-` tags stand beside them: then each bare tag opens an entity."""
    return any(split_tag(tag)[0] == "I" for tag in tags)


def to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """Spell spans that do not overlap in IOB2."""
    tags = [OUTSIDE] * length
    for span in spans:
        tags[span.start : span.end] = [f"B-{span.type}"] + [f"I-{span.type}"] * (span.end - span.start - 1)
    return tags


def label_names(types: Iterable[str]) -> list[str]:
    """O, then B and I of each type in alphabetical order: B has the odd ids and its I comes next."""
    return [OUTSIDE] + [f"{prefix}-{type_}" for type_ in sorted(set(types)) for prefix in "BI"]


def types_in(labels: Iterable[str]) -> list[str]:
    return sorted({split_tag(label)[1] for label in labels} - {""})


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Flatten: of two spans that overlap, keep the one that starts first, and then the longer."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def joined(spans: Iterable[Span]) -> list[Span]:
    """As IO tags would have them: neighbours of one type become one."""
    runs: list[Span] = []
    for span in spans:
        if runs and (runs[-1].end, runs[-1].type) == (span.start, span.type):
            span = runs.pop()._replace(end=span.end)
        runs.append(span)
    return runs


def to_characters(span: Span, offsets: Offsets) -> Span:
    return span._replace(start=offsets[span.start][0], end=offsets[span.end - 1][1])


def to_words(span: Span, offsets: Offsets) -> Span:
    """The words that a span of characters touches. It is empty if they touch none."""
    start = bisect_right(offsets, span.start, key=lambda word: word[1])
    return span._replace(start=start, end=max(start, bisect_left(offsets, span.end, key=lambda word: word[0])))


def runs(elected: Sequence[int], types: Sequence[str], breaks: Container[int] = ()) -> list[Span]:
    """The IO reading: each run of one type is an entity, and another begins at each of `breaks`. Class 0 is O."""
    spans: list[Span] = []
    for place, label in enumerate(elected):
        if label and place and elected[place - 1] == label and place not in breaks:
            spans[-1] = spans[-1]._replace(end=place + 1)
        elif label:
            spans.append(Span(place, place + 1, types[label - 1]))
    return spans
