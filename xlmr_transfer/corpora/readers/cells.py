"""From the lines of a text file to cells of text."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

Cells = list[str]
# From lines to rows, one for each, so that rows keep the numbers of their lines.
Parser = Callable[[Iterable[str]], Iterator[Cells]]
# Stands for a line that the row above it took in. Unlike an empty line, it has no cell.
CONTINUED: Cells = []

_SPACES = re.compile(r"[ \t]+")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_MOST_LINES_IN_A_ROW = 20


def cell_at(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def trimmed(cells: Iterable[str]) -> Cells:
    # Only plain spaces: a word may be nothing but a no-break space.
    return [cell.strip(" \t") for cell in cells]


def _by_spaces(line: str) -> Cells:
    return _SPACES.split(line.strip(" \t"))


def _by_tabs(line: str) -> Cells:
    return trimmed(line.split("\t")) if "\t" in line.strip(" ") else _by_spaces(line)


def plain_rows(delimiter: str, lines: Iterable[str]) -> Iterator[Cells]:
    return (trimmed(line.split(delimiter)) for line in lines)


def quoted_rows(delimiter: str, lines: Iterable[str], *, of_sentences: bool = False) -> Iterator[Cells]:
    """CSV, in which a stray quote is text and swallows no rows.

    A cell may go on over a few lines if it holds no delimiter, or in a table of sentences no tab.
    """
    lines, sign_of_a_row = iter(lines), "\t" if of_sentences else delimiter
    ahead = deque(islice(lines, _MOST_LINES_IN_A_ROW))
    while ahead:
        cells, used = ahead[0].split(delimiter), 1
        if '"' in ahead[0]:
            reader = csv.reader(
                (f"{line}\n" for line in ahead), delimiter=delimiter, strict=True, skipinitialspace=True
            )
            with suppress(csv.Error):
                parsed = next(reader)
                if not any("\n" in cell and sign_of_a_row in cell for cell in parsed):
                    cells, used = [cell.replace("\n", " ") for cell in parsed], reader.line_num
        for number in range(used):
            ahead.popleft()
            yield CONTINUED if number else trimmed(cells)
        ahead.extend(islice(lines, used))


def quoted_by_a_spreadsheet(cells: Iterable[str]) -> bool:
    """In tab-separated text a quote is a word like any other, unless all quotes are as a spreadsheet sets them."""
    quoted = [cell for cell in cells if '"' in cell]
    had_to = any(re.search(r'^O$|^[BI]-|[",;]', cell[1:-1]) for cell in quoted)
    return had_to and all(map(_QUOTED.fullmatch, quoted))


def parsers(sample: Sequence[str]) -> dict[str, Parser]:
    """The ways to split these lines of words, by their delimiter, the least ambiguous first."""
    ways: dict[str, Parser] = {mark: partial(quoted_rows, mark) for mark in "\t;,|"}
    if not quoted_by_a_spreadsheet(cell for line in sample for cell in line.split("\t")):
        ways["\t"] = partial(map, _by_tabs)
    present = {mark: way for mark, way in ways.items() if any(mark in line for line in sample)}
    return present | {" ": partial(map, _by_spaces)}
