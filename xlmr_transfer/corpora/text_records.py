"""Records with a column of raw text, from JSON, CSV, sheets and Arrow. Every field comes through as it was."""

import csv
import io
import math
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import Cells
from xlmr_transfer.corpora.writers import LabelledText
from xlmr_transfer.errors import UserError, first_line

Records = Iterable[tuple[int, Any]]  # each with the number of its line or row

ARROW_BATCH = 256
_DELIMITERS = "\t,;|"  # a lone column gets the first, and so its commas are text
_LINES_BEFORE_HEADER = 20
_RECORDS_BEFORE_TEXT = 1000
_LARGEST_CELL = 2**31 - 1


def texts_of(records: Records, name: str, column: str, notes: Notes) -> Iterator[LabelledText]:
    """Any record may lack the column, but one of the first must have it."""
    key, records = _text_key(iter(records), name, column)
    for number, fields in records:
        text = _as_object(fields, name, number).setdefault(key, None)
        if isinstance(text, list | dict):
            raise UserError(f"{name}:{number}: {key} holds several values, not a text. Check --text-column.")
        if not isinstance(text, str):
            notes.add("record with no text, and so no entities", f"{name}:{number}")
            text, fields[key] = "", _as_json(text)
        yield LabelledText(text, (), fields, key)


def _text_key(records: Iterator[tuple[int, Any]], name: str, column: str) -> tuple[str, Records]:
    first = []
    for number, fields in islice(records, _RECORDS_BEFORE_TEXT):
        first.append((number, _as_object(fields, name, number)))
        if key := _among(fields, column):
            return key, chain(first, records)
    if first:
        raise _no_column(name, column, dict.fromkeys(key for _, fields in first for key in fields))
    return column, ()


def _as_object(fields: Any, name: str, number: int) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise UserError(f'{name}:{number}: not an object. Write each record as {{"text": "..."}}.')
    return fields


def _among(names: Iterable[str], column: str) -> str | None:
    alike = [name for name in names if name.strip().casefold() == column.casefold()]
    return column if column in alike else next(iter(alike), None)


def _no_column(name: str, column: str, names: Iterable[str]) -> UserError:
    shown = ", ".join(repr(name[:30]) for name in islice(names, 20))
    return UserError(
        f"{name} has no column {column!r}, only {shown}. "
        "Rename the one with the text; or give `tag` and `suggest` --text-column, or --read-as lines for plain text."
    )


def delimiter_in(line: str, column: str) -> str | None:
    """If the line is a header with that column."""
    cells = {mark: [cell.strip().strip('"') for cell in line.split(mark)] for mark in _DELIMITERS}
    return max((mark for mark in cells if _among(cells[mark], column)), key=lambda mark: len(cells[mark]), default=None)


def csv_records(lines: Iterator[str], name: str, column: str, notes: Notes) -> Records:
    """`lines` have their ends, which a quoted cell keeps: offsets count them."""
    lines = (part for line in lines for part in (io.StringIO(line, newline="") if "\r" in line[:-2] else [line]))
    first = list(islice(lines, _LINES_BEFORE_HEADER))
    delimiter = next(filter(None, (delimiter_in(line, column) for line in first)), None)
    delimiter = delimiter or max(_DELIMITERS, key="".join(first[:1]).count)
    return table_records(_csv_rows(chain(first, lines), delimiter, name), name, column, notes)


def _csv_rows(lines: Iterator[str], delimiter: str, name: str) -> Iterator[tuple[int, Cells]]:
    csv.field_size_limit(_LARGEST_CELL)
    number = 1
    for line in lines:
        reader = csv.reader(chain([line], lines), delimiter=delimiter, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            # Many programs write tab-separated text with no quoting, so a cell may begin with a quotation.
            if delimiter != "\t" or reader.line_num > 1:
                raise UserError(
                    f'{name}:{number}: a quote is not closed where its cell ends. Inside a quoted cell, write " as "".'
                ) from error
            cells = line.rstrip("\r\n").split(delimiter)
        yield number, cells
        number += reader.line_num


def table_records(rows: Iterable[tuple[int, Cells]], name: str, column: str, notes: Notes) -> Records:
    """The header is the first row that names the column."""
    # A lone `""` is how a table of one column writes a missing text.
    rows = ((number, cells) for number, cells in rows if cells == [""] or "".join(cells).strip())
    above: list[Cells] = []
    for number, header in islice(rows, _LINES_BEFORE_HEADER):
        if _among(header, column):
            break
        above.append(header)
        notes.add("row above the header, left out", f"{name}:{number}")
    else:
        if above:
            widest = max(above, key=len)
            raise _no_column(name, column, widest)
        return
    keys = _distinct(header)
    for number, cells in rows:
        if any(cells[len(keys) :]):
            raise UserError(f"{name}:{number}: more cells than the header has. Put quotes around a text with commas.")
        padded = chain(cells, [""] * len(keys))
        yield number, {key: cell for key, title, cell in zip(keys, header, padded, strict=False) if title or cell}


def _distinct(header: Sequence[str]) -> list[str]:
    """A column with no title, or with that of an earlier one, is told by its number."""
    keys: Counter[str] = Counter()
    for number, title in enumerate(header, 1):
        keys[title if title and title not in keys else f"{title or 'column'}_{number}"] += 1
    return list(keys.elements())


def parquet_records(path: Path) -> Records:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        yield from arrow_records(pq.ParquetFile(path).iter_batches(ARROW_BATCH))
    except pa.ArrowException as error:
        raise UserError(f"{path} is not readable as Parquet: {first_line(error)}") from error


def arrow_records(batches: Iterable[Any]) -> Records:
    return enumerate((_as_json(fields) for batch in batches for fields in batch.to_pylist()), 1)


def _as_json(value: Any) -> Any:
    match value:
        case str() | int() | None:
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {key: _as_json(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_as_json, value))
        case date() | time():
            return value.isoformat()
        case bytes():
            return b64encode(value).decode()
    return str(value)
