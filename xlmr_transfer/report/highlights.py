"""Text cut into plain stretches and entities, for a template to mark up."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from xlmr_transfer.scoring.error_types import CORRECT, outcomes
from xlmr_transfer.text.spans import Span, to_characters
from xlmr_transfer.text.words import join_words, spaces_before

GOLD = "gold"


def stretches(text: str, spans: Iterable[Sequence[Any]]) -> Iterator[tuple[str, str | None]]:
    """Each with its type, or None. A span is a start, an end and a type; they are in order, and count characters."""
    position = 0
    for start, end, type_, *_ in spans:
        yield text[position:start], None
        yield text[start:end], type_
        position = end
    yield text[position:], None


def compared(sentence: Mapping[str, Any]) -> dict[str, Any]:
    """A sentence of `Details`: a line for the gold spans and for each arm's, with that arm's kinds of error."""
    text, offsets = join_words(sentence["tokens"], spaces_before(sentence["tokens"]))
    spans = {name: [Span(*span) for span in found] for name, found in sentence["spans"].items()}
    lines = [
        {
            "name": name,
            "stretches": stretches(text, [to_characters(span, offsets) for span in found]),
            "kinds": sorted({kind for _, kind in outcomes(spans[GOLD], found)} - {CORRECT}),
        }
        for name, found in spans.items()
    ]
    kinds = sorted({kind for line in lines for kind in line["kinds"]})  # type: ignore[attr-defined]
    return {"lang": sentence["lang"], "lines": lines, "kinds": kinds or ["none"]}
