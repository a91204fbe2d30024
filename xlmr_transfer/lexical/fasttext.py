"""fastText vectors: read from a `.vec` or a `.bin`, or trained on given text."""

import gzip
import lzma
import shutil
import struct
import zlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from gensim.models import FastText

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.lexical.fasttext_model import MappedModel
from xlmr_transfer.lexical.static_vectors import Compose, StaticVectors
from xlmr_transfer.text.words import plain_spelling

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
# What is raised on a file that is cut short or of another kind.
_FAULTS = (OSError, ValueError, EOFError, struct.error, zlib.error, lzma.LZMAError)
# fastText's own two million buckets would take 2.4 GB, however short the text.
_BUCKETS_PER_WORD, _MOST_BUCKETS = 8, 500_000


def read_fasttext(path: Path, limit: int | None = None) -> StaticVectors:
    """The first `limit` words of a `.bin` model or of a text file, either of which may be `.gz` or `.xz`."""
    is_model = (path.with_suffix("") if path.suffix in _OPENERS else path).suffix == ".bin"
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as file:
            if not is_model:
                return _read_table(file, path, limit)
            model = _unpacked_model(file) if path.suffix in _OPENERS else MappedModel(file)
        return _with_ngrams(list(islice(model.rows, limit)), model.vectors)
    except _FAULTS as error:
        shape = "a whole fastText model" if is_model else "a line `WORDS SIZE`, then a word and SIZE numbers a line"
        raise UserError(f"cannot read the vectors {path}: {first_line(error).rstrip('.')}. Give {shape}.") from error


def train_fasttext(text: Sequence[Sequence[str]], size: int = 300, epochs: int = 5, seed: int = 0) -> StaticVectors:
    """Skip-gram, on one thread: with more, the same seed gives other vectors each time."""
    sentences = [[plain for word in sentence if (plain := plain_spelling(word))] for sentence in text]
    distinct = len({word for sentence in sentences for word in sentence})
    if not distinct:
        raise UserError("there are no words to train fastText on. Give it some text.")
    buckets = min(_BUCKETS_PER_WORD * distinct, _MOST_BUCKETS)
    options = {"sg": 1, "alpha": 0.05, "min_count": 1, "bucket": buckets, "workers": 1}
    model = FastText(sentences, vector_size=size, epochs=epochs, seed=seed, **options).wv
    return _with_ngrams(model.index_to_key, lambda words: np.stack([model.get_vector(word) for word in words]))


def _unpacked_model(packed: IO[bytes]) -> MappedModel:
    """The mapping outlives the temporary file's name, and frees the disk when it goes."""
    with TemporaryFile() as plain:
        shutil.copyfileobj(packed, plain)
        plain.flush()
        return MappedModel(plain)


def _with_ngrams(words: Sequence[str], vectors_of: Compose) -> StaticVectors:
    def compose(words: Sequence[str]) -> np.ndarray:
        vectors = vectors_of(words)
        if not np.isfinite(vectors).all():
            raise UserError("the fastText model holds values that are not numbers. Fetch or train it again.")
        return vectors

    return StaticVectors(words, compose(words), compose)


def _read_table(file: IO[bytes], path: Path, limit: int | None) -> StaticVectors:
    count, size = map(int, file.readline().decode("utf-8-sig").split())
    rows: dict[str, np.ndarray] = {}
    notes = Notes()
    for line in range(2, 2 + min(count, limit or count)):
        # Only plain spaces separate: a word may hold any other.
        word, *values = file.readline().decode(errors="replace").rstrip(" \r\n").split(" ")
        try:
            vector = np.array(values, np.float32)
            if len(vector) not in (1, size):
                raise ValueError(f"found {len(vector)}" if word else "the file ends, or the line is empty")
        except ValueError as error:
            raise UserError(
                f"{path}:{line}: expected a word with no space in it and {size} numbers: {error}. Mend this line."
            ) from error
        if word in rows or not np.isfinite(vector).all() or (vector == vector[0]).all():
            notes.add("row with a repeated word, one value throughout, or NaN, left out", f"{path.name}:{line}")
        else:
            rows[word] = vector
    # Published files have a few broken characters, and one in a legacy code page has little else.
    if 20 * sum("\ufffd" in word for word in rows) > len(rows):
        raise UserError(f"{path} is not UTF-8 text. Convert it, as with iconv.")
    if not rows:
        raise UserError(f"{path} has no usable vector. Give a fastText .vec or .bin file.")
    notes.log(str(path))
    return StaticVectors(list(rows), np.stack(list(rows.values())))
