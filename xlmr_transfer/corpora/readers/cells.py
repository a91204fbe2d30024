"""From the lines of a text file to cells of text."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence

Cells = list[str]
Splitter = Callable[[str], Cells]

_SPACES = re.compile(r"[ \t]+")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def cell_at(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def trimmed(cells: Iterable[str]) -> Cells:
    # Only plain spaces: a word may be nothing but a no-break space.
    return [cell.strip(" \t") for cell in cells]


def by_spaces(line: str) -> Cells:
    return _SPACES.split(line.strip(" \t"))


def _by_tabs(line: str) -> Cells:
    return trimmed(line.split("\t")) if "\t" in line.strip(" ") else by_spaces(line)


def by_csv(delimiter: str) -> Splitter:
    def split(line: str) -> Cells:
        # Line by line, so that a stray quote cannot swallow the rows after it.
        if '"' in line:
            try:
                return trimmed(next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)))
            except csv.Error:
                pass
        return trimmed(line.split(delimiter))

    return split


def quoted_by_a_spreadsheet(cells: Iterable[str]) -> bool:
    """In tab-separated text a quote is a word like any other, unless all quotes are as a spreadsheet sets them."""
    quoted = [cell for cell in cells if '"' in cell]
    had_to = any(re.search(r'^O$|^[BI]-|[",;]', cell[1:-1]) for cell in quoted)
    return had_to and all(map(_QUOTED.fullmatch, quoted))


def splitters(sample: Sequence[str]) -> dict[str, Splitter]:
    """The ways to split these lines, by their delimiter, the least ambiguous first."""
    quoted = quoted_by_a_spreadsheet(cell for line in sample for cell in line.split("\t"))
    ways = {"\t": by_csv("\t") if quoted else _by_tabs, ";": by_csv(";"), ",": by_csv(","), "|": by_csv("|")}
    return {mark: way for mark, way in ways.items() if any(mark in line for line in sample)} | {" ": by_spaces}
