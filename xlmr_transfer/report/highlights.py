"""Text cut into plain stretches and entities, for a template to mark up."""

from collections import defaultdict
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
    """A sentence of `Details`: a line for each different reading of it, with its kinds of error."""
    text, offsets = join_words(sentence["tokens"], spaces_before(sentence["tokens"]))
    readers = defaultdict(list)
    for name, found in sentence["spans"].items():
        readers[tuple(Span(*span) for span in found)].append(name)
    gold = next(spans for spans, names in readers.items() if GOLD in names)
    kinds = {spans: sorted({kind for _, kind in outcomes(gold, spans)} - {CORRECT}) for spans in readers}
    lines = [
        {
            "names": names,
            "stretches": stretches(text, [to_characters(span, offsets) for span in spans]),
            "kinds": kinds[spans],
        }
        for spans, names in readers.items()
    ]
    return {"lang": sentence["lang"], "lines": lines, "kinds": sorted(set().union(*kinds.values())) or ["none"]}
