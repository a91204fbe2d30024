"""Parallel text as memory-mapped Arrow, so that millions of sentences need little memory."""

import mmap
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bitexts import Bitext
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.digests import json_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import find_language
from xlmr_transfer.text.words import split_words

CHUNK_ROWS = 2048
_WORDS = pa.list_(pa.string())

# Texts whose lines correspond: for each language, a name for messages and the lines.
Group = Mapping[str, tuple[str, Iterable[str]]]


def of_files(paths: Mapping[str, Path], encoding: str) -> Group:
    return {lang: (str(path), read_lines(path, encoding)) for lang, path in paths.items()}


def of_bitext(bitext: Bitext, languages: Sequence[str]) -> Group:
    """Those of the languages that it has. Reading the first tells the user what was left out."""

    def lines(lang: str) -> Iterator[str]:
        notes, own_spelling = Notes(), cache(partial(find_language, lang))
        yield from (unit.get(own_spelling(tuple(unit)) or "", "") for unit in bitext.units(notes))
        if lang == languages[0]:
            notes.log(bitext.name)

    return {lang: (bitext.name, lines(lang)) for lang in languages if find_language(lang, bitext.languages)}


@dataclass(frozen=True)
class ParallelText:
    """Sentence `n` is, in each language, line `rows[lang][n]` of `lines[lang]`; -1 where it has no translation."""

    lines: dict[str, pa.Array]
    rows: dict[str, np.ndarray]

    def __len__(self) -> int:
        return len(next(iter(self.rows.values())))

    def select(self, sentences: np.ndarray, languages: Sequence[str]) -> "ParallelText":
        return ParallelText(self.lines, {lang: self.rows[lang][sentences] for lang in languages})

    def texts(self, lang: str, start: int = 0, stop: int | None = None) -> Iterator[str]:
        lines = self.lines[lang]
        return (lines[row].as_py() if row >= 0 else "" for row in self.rows[lang][start:stop])

    def words(self, *, pretokenized: bool = False) -> pa.Table:
        """A column for each language, with the words of each sentence."""

        def split(text: str) -> list[str]:
            if pretokenized:  # other tools' links count words by plain spaces alone
                return [word for word in text.replace("\t", " ").split(" ") if word]
            return [text[start:end] for start, end in split_words(text)]

        schema = pa.schema(dict.fromkeys(self.rows, _WORDS))
        with tempfile.TemporaryFile() as file:
            with pa.ipc.new_file(file, schema) as writer:
                for start in range(0, len(self), CHUNK_ROWS):
                    columns = [list(map(split, self.texts(lang, start, start + CHUNK_ROWS))) for lang in self.rows]
                    writer.write_batch(pa.record_batch(columns, schema=schema))
            return pa.ipc.open_file(_mapped(file)).read_all()


def _mapped(file: IO[bytes]) -> pa.Buffer:
    """The mapping outlives the temporary file's name, and frees the disk when it goes."""
    file.flush()
    return pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.tell() else b"")


def _spool(texts: Iterable[Iterable[str]]) -> tuple[pa.Array, list[int]]:
    """All the lines as one array, and how many each text has."""
    offsets, counts = array("q", [0]), []
    with tempfile.TemporaryFile() as file:
        for lines in texts:
            before = len(offsets)
            for line in lines:
                offsets.append(offsets[-1] + file.write(line.encode()))
            counts.append(len(offsets) - before)
        return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), _mapped(file)), counts


def read_parallel(groups: Sequence[Group], target: str) -> ParallelText:
    """Every group has the target language. One group keeps its rows; several are joined on the target sentence."""
    languages = list(dict.fromkeys(chain([target], *groups)))
    lines, counts = {}, {}
    for lang in languages:
        lines[lang], counts[lang] = _spool(group[lang][1] if lang in group else () for group in groups)
    paired: dict[str, list[np.ndarray]] = {lang: [] for lang in languages}  # the lines that have a partner
    sizes = []
    for number, group in enumerate(groups):
        shortest = min(group, key=lambda lang: counts[lang][number])
        sizes.append(size := counts[shortest][number])
        for lang in group:
            start, count = sum(counts[lang][:number]), counts[lang][number]
            # Blank lines at the end of one file shift nothing.
            if any(line.as_py().strip() for line in lines[lang][start + size : start + count]):
                raise UserError(
                    f"{group[shortest][0]} has {size:,} lines but {group[lang][0]} has {count:,}. "
                    "Parallel files need one line for each sentence."
                )
            paired[lang].append(np.arange(start, start + size))
    sentence_of = np.arange(sum(sizes))
    if len(groups) > 1:
        distinct = lines[target].dictionary_encode().indices.to_numpy()[np.concatenate(paired[target])]
        sentence_of = np.unique(distinct, return_inverse=True)[1]
    rows = {}
    for lang in languages:
        translated = sentence_of[np.repeat([lang in group for group in groups], sizes)]
        sentences, first = np.unique(translated, return_index=True)
        rows[lang] = np.full(sentence_of.max(initial=-1) + 1, -1)
        rows[lang][sentences] = np.concatenate(paired[lang])[first]
    return ParallelText(lines, rows)


def read_line_aligned(
    files: Mapping[str, Sequence[Path]], *, pretokenized: bool = False, encoding: str = "utf-8"
) -> pa.Table:
    """The words of line-aligned files: one row for each line, and a column for each key."""
    group = {
        key: (str(paths[0]), (line for path in paths for line in read_lines(path, encoding)))
        for key, paths in files.items()
    }
    return read_parallel([group], next(iter(files))).words(pretokenized=pretokenized)


def chunks(column: pa.ChunkedArray) -> Iterator[list[list[str]]]:
    """A column of words as Python lists, a little at a time."""
    return (column.slice(start, CHUNK_ROWS).to_pylist() for start in range(0, len(column), CHUNK_ROWS))


def column_digest(column: pa.ChunkedArray) -> str:
    return json_digest(chunks(column))
