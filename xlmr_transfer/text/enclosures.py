"""Quotation marks and brackets come in pairs, so an entity holds both of a pair or neither."""

from collections.abc import Iterator, Sequence

from xlmr_transfer.text.quotes import DOUBLE
from xlmr_transfer.text.spans import Span

_KINDS = (frozenset("()"), frozenset("[]"), DOUBLE)
_MARKS = frozenset().union(*_KINDS)


def paired(spans: Sequence[Span], words: Sequence[str]) -> Iterator[Span]:
    """A lone mark is trimmed from an entity's edge, or else joined by its partner. Marks alone are no entity."""
    named = [span for span in spans if not _MARKS.issuperset(words[span.start : span.end])]
    for number, span in enumerate(named, 1):
        start, end = span.start, span.end
        free_until = named[number].start if number < len(named) else len(words)
        for kind in _KINDS:
            places = [place for place in range(start, end) if words[place] in kind]
            if places == [start]:
                start += 1
            elif places == [end - 1]:
                end -= 1
            elif len(places) == 1 and end < free_until and words[end] in kind:
                end += 1
        yield span._replace(start=start, end=end)
