"""Where names are written with a capital, the lower-case words before it are seldom part of one."""

from collections.abc import Iterable, Sequence

from xlmr_transfer.text.spans import Span


def is_lower_case(word: str) -> bool:
    """In a script whose names have capitals. Georgian's letters count as lower case, but have no title case."""
    return word == word.lower() and word[:1] != word[:1].title()


def from_first_capital(spans: Iterable[Span], words: Sequence[str]) -> list[Span]:
    """Each span less the lower-case words that open it, if any are left. A sentence with no capital keeps them."""
    if all(word == word.lower() for word in words):
        return list(spans)
    kept = []
    for span in spans:
        openers = (at for at in range(span.start, span.end) if words[at][:1].isalnum() and not is_lower_case(words[at]))
        start = next(openers, span.end) if is_lower_case(words[span.start]) else span.start
        kept += [span._replace(start=start)] if start < span.end else []
    return kept
