"""A counted record of everything that reading a corpus repaired or left out."""

import logging
from collections import defaultdict

logger = logging.getLogger(__name__)


class Notes:
    def __init__(self) -> None:
        self.places: dict[str, list[str]] = defaultdict(list)

    def add(self, what: str, place: str, count: int = 1) -> None:
        """`what` completes "3 × ...", and says what was done about it."""
        self.places[what] += [place] * count

    def lines(self, most: int | None = None) -> list[str]:
        """One line for each kind of note, with at most `most` of its places."""
        lines = []
        for what, places in self.places.items():
            distinct = list(dict.fromkeys(filter(None, places)))
            shown = ", ".join(distinct[:most]) + (", ..." if distinct[:most] != distinct else "")
            lines.append(f"{len(places):,} × {what}" + (f" ({shown})" if shown else ""))
        return lines

    def log(self, corpus: str) -> None:
        for line in self.lines(most=3):
            logger.warning("%s: %s", corpus, line)
