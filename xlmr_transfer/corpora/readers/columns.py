"""One word to a line or row, and an empty one between sentences."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import openpyxl

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.readers.tagged import Tagged, interpret
from xlmr_transfer.corpora.rows import Sentence


def read_sheet(path: Path, notes: Notes) -> list[Sentence]:
    """A sheet of `token, label` under a header."""
    rows = openpyxl.load_workbook(path, read_only=True).worksheets[0].iter_rows(min_row=2, values_only=True)
    cells = (["" if cell is None else str(cell).strip() for cell in row] for row in rows)
    return _gather(enumerate(cells, 2), path.name, notes)


def read_uner(path: Path, notes: Notes) -> list[Sentence]:
    """Universal NER's columns: index, token, tag."""
    lines = enumerate(read_lines(path), 1)
    return _gather(((n, line.split("\t")[1:3]) for n, line in lines if line[:1] != "#"), path.name, notes)


def _gather(rows: Iterable[tuple[int, Sequence[str]]], file: str, notes: Notes) -> list[Sentence]:
    sentences = [Tagged()]
    for line, cells in rows:
        if not any(cells):
            sentences.append(Tagged())
        elif not cells[0]:
            notes.add("tag with no word, left out", f"{file}:{line}")
        else:
            sentences[-1].words.append(cells[0])
            sentences[-1].tags.append(cells[1])
            sentences[-1].lines.append(line)
    return interpret([sentence for sentence in sentences if sentence.words], file, notes)
