"""Licences by their Hub identifiers: which is the strictest, and which let data be passed on."""

import re
from collections.abc import Iterable
from typing import Any

from anyascii import anyascii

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


def _name(licence: str | None) -> str:
    """`CC BY 4.0` is `cc-by-4.0`. The Hub takes no other characters."""
    return re.sub(r"[^a-z0-9.]+", "-", anyascii(str(licence or "")).lower()).strip("-") or UNKNOWN


def identifier(licence: str | None) -> str:
    """One that is not listed here is `other`, which the Hub accepts."""
    return name if (name := _name(licence)) in _ORDER else OTHER


def strictest(licences: Iterable[str | None]) -> str:
    """One that is not listed here keeps its name."""
    return max(map(_name, licences), key=lambda name: _ORDER.index(identifier(name)), default=UNKNOWN)


def card_fields(licence: str | None) -> dict[str, Any]:
    """The Hub wants a name beside `other`."""
    return {"license": identifier(licence), "license_name": _name(licence) if identifier(licence) == OTHER else None}


def may_pass_on(licence: str | None) -> bool:
    return identifier(licence) in _OPEN
