"""What kind of mistake a tagger makes, and on what kind of name."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import regex

from xlmr_transfer.text.spans import Span

CORRECT = "correct"
KINDS = (CORRECT, "wrong boundary", "wrong type", "missed", "spurious")
SLICES = ("acronyms", "quoted names", "unseen names", "long spans")
_LONG_WORDS = 4
_QUOTE = regex.compile(r"\p{Quotation_Mark}+")


def outcomes(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[tuple[Span, str]]:
    """Each gold span with what became of it, then each predicted span that touches none."""
    types = {span[:2]: span.type for span in predicted}
    gold_words, predicted_words = _words(gold), _words(predicted)
    for span in gold:
        if span[:2] in types:
            yield span, CORRECT if types[span[:2]] == span.type else "wrong type"
        else:
            yield span, "wrong boundary" if _words([span]) & predicted_words else "missed"
    yield from ((span, "spurious") for span in predicted if not _words([span]) & gold_words)


def count_kinds(gold: Sequence[Sequence[Span]], predicted: Sequence[Sequence[Span]]) -> dict[str, dict[str, int]]:
    """For each type, how often each kind came about. A spurious span counts under the type that it was given."""
    pairs = zip(gold, predicted, strict=True)
    counts = Counter((span.type, kind) for truth, found in pairs for span, kind in outcomes(truth, found))
    return {type_: {kind: counts[type_, kind] for kind in KINDS} for type_ in sorted({type_ for type_, _ in counts})}


def name_of(words: Sequence[str], span: Span) -> str:
    """What two mentions share if they differ only in case and punctuation."""
    return "".join(filter(str.isalnum, "".join(words[span.start : span.end]).casefold()))


def slices_of(words: Sequence[str], span: Span, seen: Collection[str] | None) -> list[str]:
    """`seen` has the `name_of` each training mention. Without it, no name counts as unseen."""
    inside = words[span.start : span.end]
    around = words[max(0, span.start - 1) : span.end + 1]
    belongs = (
        any(len(word) > 1 and word.isupper() and word.isalpha() for word in inside),
        sum(bool(_QUOTE.fullmatch(word)) for word in around) > 1,
        seen is not None and name_of(words, span) not in seen,
        sum(any(map(str.isalnum, word)) for word in inside) >= _LONG_WORDS,
    )
    return [name for name, holds in zip(SLICES, belongs, strict=True) if holds]


def _words(spans: Sequence[Span]) -> set[int]:
    return {word for span in spans for word in range(span.start, span.end)}
