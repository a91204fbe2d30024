"""Quotation marks. Unicode says which they are, but not which of them open: languages disagree."""

import regex

OPENING, CLOSING, EITHER_SIDE = frozenset("«„"), frozenset("»”"), frozenset('"“')
# The single ones are also apostrophes.
DOUBLE = OPENING | CLOSING | EITHER_SIDE


def characters(pattern: str) -> frozenset[str]:
    """Those of the Basic Multilingual Plane that match: to look one up is faster than to match it."""
    return frozenset(regex.findall(pattern, _PLANE, regex.VERSION1))


_PLANE = "".join(map(chr, range(0x10000)))
QUOTES = characters(r"[\p{Quotation_Mark}`]")
