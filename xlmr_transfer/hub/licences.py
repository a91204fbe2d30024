"""Licences by their Hub identifiers: which is the strictest, and which let data be passed on."""

import re
from collections.abc import Iterable

UNKNOWN, OTHER = "unknown", "other"

# Each runs from the most permissive to the strictest.
_OPEN = (
    *("cc0-1.0", "pddl", "unlicense"),
    *("mit", "isc", "bsd", "bsd-2-clause", "bsd-3-clause", "cdla-permissive-1.0", "cdla-permissive-2.0"),
    *("afl-3.0", "apache-2.0", "odc-by", "cc-by-2.0", "cc-by-2.5", "cc-by-3.0", "cc-by-4.0"),
    *("mpl-2.0", "lgpl-lr", "lgpl", "lgpl-2.1", "lgpl-3.0", "cdla-sharing-1.0", "odbl", "gfdl"),
    *("cc-by-sa-3.0", "cc-by-sa-4.0", "gpl", "gpl-2.0", "gpl-3.0", "agpl-3.0"),
)
_RESTRICTED = (
    *("cc-by-nd-4.0", "cc-by-nc-2.0", "cc-by-nc-3.0", "cc-by-nc-4.0"),
    *("cc-by-nc-sa-2.0", "cc-by-nc-sa-3.0", "cc-by-nc-sa-4.0", "cc-by-nc-nd-3.0", "cc-by-nc-nd-4.0"),
    *(OTHER, UNKNOWN),  # no stated licence grants nothing
)
_ORDER = _OPEN + _RESTRICTED


def identifier(licence: str | None) -> str:
    """`CC BY 4.0` is `cc-by-4.0`. One that is not listed here is `other`, which the Hub accepts."""
    name = re.sub(r"[\s_]+", "-", str(licence or "").strip().lower()) or UNKNOWN
    return name if name in _ORDER else OTHER


def strictest(licences: Iterable[str | None]) -> str:
    return max(map(identifier, licences), key=_ORDER.index, default=UNKNOWN)


def may_pass_on(licence: str | None) -> bool:
    return identifier(licence) in _OPEN
