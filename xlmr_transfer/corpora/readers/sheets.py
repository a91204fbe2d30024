"""From the sheets of a workbook to rows of text."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from xlmr_transfer.corpora.limits import check_size
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import Cells, trimmed
from xlmr_transfer.errors import UserError, first_line

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def read_sheets(path: Path, notes: Notes) -> dict[str, list[Cells]]:
    """The rows of each visible sheet that has any, by a name for messages: the file's, if it has no other."""
    import openpyxl  # a tenth of a second, which tagging plain text should not wait for

    sheets, hidden = {}, False
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(f"{path}, unpacked,", sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as file:
            typed, computed = (openpyxl.load_workbook(file, read_only=True, data_only=only) for only in (False, True))
            for sheet in typed.worksheets:
                name = f"{path.name}[{sheet.title}]"
                if sheet.sheet_state != "visible":
                    notes.add("hidden sheet, left out", name)
                    hidden = True
                elif any(map(any, rows := _texts(sheet, computed[sheet.title]))):
                    sheets[name] = rows
    except (zipfile.BadZipFile, KeyError, ParseError) as error:
        raise UserError(f"{path} is not a readable workbook: {first_line(error)}. Save it again as .xlsx.") from error
    return {path.name: sheets.popitem()[1]} if len(sheets) == 1 and not hidden else sheets


def _texts(typed: Any, computed: Any) -> list[Cells]:
    rows = list(_rows(typed))
    has_formulas = any(cell.data_type == "f" for row in rows for cell in row)
    results = _rows(computed) if has_formulas else rows
    return [trimmed(map(_text, row, result)) for row, result in zip(rows, results, strict=True)]


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state them wrongly
    return sheet.iter_rows()


def _text(typed: Any, computed: Any) -> str:
    """A formula is its saved value. With none, or an error, it is what was typed: a word may begin with `=`."""
    if computed.data_type == "e" or (computed.value is None and computed.data_type == "n"):
        value = getattr(typed.value, "text", typed.value)
    else:
        value = computed.value
    return "" if value is None else str(value)
