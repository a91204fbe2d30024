"""How a file counts the offsets of its spans. Tools differ, so it is settled for each file from the spans' fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex

from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import Span

CODE_POINTS, UTF_16 = "code-points", "utf-16"
STATED_COUNTING = "offsets_count"  # the key under which a record may name its counting

_MAY_COUNT_OTHERWISE = regex.compile(r"[^\p{GCB=Other}\n\t]|[\U00010000-\U0010ffff]")
_INSIDE_A_WORD = regex.compile(r"(?<=[\w--\p{Han}])[\w--\p{Han}]", regex.VERSION1)
# Annotators do mark parts of words, but not in more of their spans than this.
_MOST_INSIDE_WORDS = 0.2


class Mention(NamedTuple):
    """A span as a file gives it. `edges` are its start and end, or those of each of its fragments."""

    edges: Sequence[int]
    type: str
    place: str
    quoted: str | None = None
    entity_id: str = ""


class Annotated(NamedTuple):
    text: str
    mentions: Sequence[Mention]


@dataclass(frozen=True)
class _Counting:
    unit: str  # a pattern for the stretches that no offset divides
    width: Callable[[str], int]
    first: int = 0

    def positions(self, text: str) -> dict[int, int]:
        """From each offset to the index in `text`."""
        units = regex.findall(self.unit, text, regex.DOTALL)
        offsets = accumulate(map(self.width, units), initial=self.first)
        return dict(zip(offsets, accumulate(map(len, units), initial=0), strict=True))


def _utf_16_width(unit: str) -> int:
    return 1 + (ord(unit[0]) > 0xFFFF)


_COMMON = {
    CODE_POINTS: _Counting(".", len),
    UTF_16: _Counting(".", _utf_16_width),
    "graphemes": _Counting(r"\X", lambda _: 1),
    "code-points-lf": _Counting(r"\r\n|.", lambda _: 1),
    "utf-16-lf": _Counting(r"\r\n|.", _utf_16_width),
}
# These shift the spans of almost any text, so only quoted mentions can vouch for them.
_COUNTINGS = _COMMON | {
    "code-points-crlf": _Counting(r"\r\n|.", lambda unit: 2 if unit[-1] == "\n" else 1),
    "code-points-bom": _Counting(".", len, first=1),
    "utf-8": _Counting(".", lambda unit: len(unit.encode())),
}


def counts_alike(text: str) -> bool:
    """Whether all the common countings give the same offsets in it."""
    return not _MAY_COUNT_OTHERWISE.search(text)


def counted_as(counting: str, text: str) -> dict[int, int]:
    """From each index in `text` to its offset."""
    return {index: offset for offset, index in _COUNTINGS[counting].positions(text).items()}


def cuts_a_word(text: str, span: Span) -> bool:
    return any(_INSIDE_A_WORD.match(text, edge) for edge in span[:2])


def settle_offsets(documents: Sequence[Annotated], chosen: str = "auto", stated: str = "") -> list[list[Span]]:
    """The spans of each of one file's documents, in code points.

    Quoted text decides the counting, or else the edges of words. What the file has `stated` settles a doubt.
    """
    mentions = [mention for document in documents for mention in document.mentions]
    all_quoted = all(mention.quoted is not None for mention in mentions)
    if chosen != "auto":
        names = [chosen]
    elif all_quoted:
        names = list(_COUNTINGS)
    else:
        names = [CODE_POINTS] if all(counts_alike(text) for text, _ in documents) else list(_COMMON)
    readings = {}
    for name in names:
        readings[name] = [span for document in documents for span in _spans(document, name)]
        if all_quoted and None not in readings[name]:
            break
    possible = {name: list(filter(None, spans)) for name, spans in readings.items() if None not in spans}
    if not possible:
        nearest = min(readings.values(), key=lambda spans: spans.count(None))
        edges, _, place, quoted, _ = mentions[nearest.index(None)]
        fault = "does not fit the text" if quoted is None else f"does not fit the text: {quoted!r} is not there"
        raise UserError(f"{place}: the span {edges[0]}-{edges[-1]} {fault}. Mend its offsets, or restore the text.")
    texts = [text for text, own in documents for _ in own]
    spans = iter(_best_on_word_edges(possible, texts, mentions, stated))
    return [[next(spans) for _ in document.mentions] for document in documents]


def _spans(document: Annotated, counting: str) -> list[Span | None]:
    """Without the spaces at their edges. None for one that is outside the text, or is not what it quotes."""
    text, mentions = document
    positions = _COUNTINGS[counting].positions(text) if mentions and counting != CODE_POINTS else None

    def span(mention: Mention) -> Span | None:
        edges = mention.edges if positions is None else [positions.get(edge, -1) for edge in mention.edges]
        start, end = min(edges), max(edges)
        if start < 0 or end > len(text) or edges[0] >= edges[1]:
            return None
        fragments = " ".join(text[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))
        if mention.quoted is not None and _unspaced(fragments) != _unspaced(mention.quoted):
            return None
        start = end - len(text[start:end].lstrip())
        return Span(start, start + len(text[start:end].rstrip()), mention.type, mention.entity_id)

    return list(map(span, mentions))


def _unspaced(text: str) -> list[str]:
    return text.replace("\\n", " ").split()  # Label Studio quotes a line end as `\n`


def _best_on_word_edges(
    readings: dict[str, list[Span]], texts: Sequence[str], mentions: Sequence[Mention], stated: str
) -> list[Span]:
    disputed = [at for at, spans in enumerate(zip(*readings.values(), strict=True)) if len(set(spans)) > 1]
    misfits = {
        name: sum(spans[at].start == spans[at].end or cuts_a_word(texts[at], spans[at]) for at in disputed)
        for name, spans in readings.items()
    }
    best, *tied = (readings[name] for name in readings if misfits[name] == min(misfits.values()))
    fits = min(misfits.values()) <= _MOST_INSIDE_WORDS * len(disputed)
    if fits and all(spans == best for spans in tied):
        return best
    if stated in readings:
        return readings[stated]
    at = next((at for at in disputed for spans in tied if spans[at] != best[at]), disputed[0])
    ways: dict[str, str] = {}
    for name, spans in readings.items():
        ways.setdefault(texts[at][spans[at].start : spans[at].end], name)
    raise UserError(
        f"{mentions[at].place}: {'several ways' if fits else 'no way'} of counting offsets put"
        f"{'' if fits else 's'} this file's spans on whole words. Name the right one with --offsets: this span is "
        f"{', '.join(f'{mention[:40]!r} in {name}' for mention, name in ways.items())}."
    )
