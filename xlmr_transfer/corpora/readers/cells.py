"""From the lines of a text file, or the rows of a sheet, to cells of text."""

import csv
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

import openpyxl

from xlmr_transfer.corpora.limits import check_size
from xlmr_transfer.errors import UserError, first_line

Cells = list[str]

_SPACES = re.compile(r"[ \t]+")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def _trim(cells: Iterable[str]) -> Cells:
    # Only plain spaces: a word may be nothing but a no-break space.
    return [cell.strip(" \t") for cell in cells]


def by_spaces(line: str) -> Cells:
    return _SPACES.split(line.strip(" \t"))


def _by_tabs(line: str) -> Cells:
    return _trim(line.split("\t")) if "\t" in line.strip(" ") else by_spaces(line)


def _by_csv(delimiter: str) -> Callable[[str], Cells]:
    def split(line: str) -> Cells:
        # Line by line, so that a stray quote cannot swallow the rows after it.
        if '"' in line:
            try:
                return _trim(next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)))
            except csv.Error:
                pass
        return _trim(line.split(delimiter))

    return split


def quoted_by_a_spreadsheet(cells: Iterable[str]) -> bool:
    """In tab-separated text a quote is a word like any other, unless all quotes are as a spreadsheet sets them."""
    quoted = [cell for cell in cells if '"' in cell]
    had_to = any(re.search(r'^O$|^[BI]-|[",;]', cell[1:-1]) for cell in quoted)
    return had_to and all(map(_QUOTED.fullmatch, quoted))


def splitters(sample: Sequence[str]) -> dict[str, Callable[[str], Cells]]:
    """The ways to split these lines, by their delimiter, the least ambiguous first."""
    quoted = quoted_by_a_spreadsheet(cell for line in sample for cell in line.split("\t"))
    ways = {"\t": _by_csv("\t") if quoted else _by_tabs, ";": _by_csv(";"), ",": _by_csv(","), "|": _by_csv("|")}
    return {mark: way for mark, way in ways.items() if any(mark in line for line in sample)} | {" ": by_spaces}


def read_sheets(path: Path) -> Iterator[tuple[str, list[Cells]]]:
    """The title and the rows of each sheet. Every cell is text, and a formula is the text that was typed."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(f"{path}, unpacked,", sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as file:
            for sheet in openpyxl.load_workbook(file, read_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = sheet.iter_rows(values_only=True)
                yield sheet.title, [_trim("" if cell is None else str(cell) for cell in row) for row in rows]
    except (zipfile.BadZipFile, KeyError, ParseError) as error:
        raise UserError(f"{path} is not a readable workbook: {first_line(error)}. Save it again as .xlsx.") from error
