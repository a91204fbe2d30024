"""Any file of rows and columns, as tables of text. Corpora, lexicons and bitexts all come through here."""

import lzma
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import CONTINUED, Cells, Parser
from xlmr_transfer.corpora.readers.lines import stream_lines
from xlmr_transfer.corpora.readers.sheets import WORKBOOK_SUFFIXES, read_sheets
from xlmr_transfer.errors import UserError, first_line

_SAMPLE_ROWS = 5000

# From a file's first lines to its delimiter, and the parser for that.
Dialect = Callable[[Sequence[str]], tuple[str, Parser]]


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    delimiter: str | None  # a sheet has none
    sample: list[Cells]  # the first rows, from which the columns are found
    rest: Iterable[Cells]

    def numbered_rows(self) -> Iterator[tuple[int, Cells]]:
        """From 1, as an editor counts. A text file's can be read only once."""
        return (row for row in enumerate(chain(self.sample, self.rest), 1) if row[1] is not CONTINUED)


def read_tables(path: Path, encoding: str, dialect: Dialect, notes: Notes) -> list[Table]:
    """One for a text file, and one for each sheet of a workbook."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = read_sheets(path, notes)
        return [Table(name, None, rows[:_SAMPLE_ROWS], rows[_SAMPLE_ROWS:]) for name, rows in sheets.items()]
    lines = _lines(path, encoding)
    first_lines = list(islice(lines, _SAMPLE_ROWS))
    delimiter, parse = dialect(first_lines)
    rows = parse(chain(first_lines, lines))
    return [Table(path.name, delimiter, list(islice(rows, _SAMPLE_ROWS)), rows)]


def best_delimiter(fits: Mapping[str, float]) -> str:
    """The first that fits best. A tab is hardly ever text, so it needs only to come near."""
    best = max(fits, key=fits.__getitem__)
    return "\t" if fits.get("\t", -1) >= 0.9 * fits[best] else best


def _lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with lzma.open(path) if path.suffix == ".xz" else path.open("rb") as file:
            yield from stream_lines(cast(BinaryIO, file), str(path), encoding)
    except (EOFError, lzma.LZMAError) as error:
        raise UserError(f"cannot unpack {path}: {first_line(error)}. Check the file.") from error
