"""fastText vectors through gensim: read from a `.vec` or a `.bin`, or trained on given text."""

import gzip
import logging
import lzma
import shutil
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.text.words import plain_spelling

logger = logging.getLogger(__name__)

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
# What gensim and the decompressors raise on a file that is cut short or of another kind.
_FAULTS = (OSError, ValueError, EOFError, AssertionError, NotImplementedError, struct.error, zlib.error, lzma.LZMAError)
# fastText's own two million buckets would take 2.4 GB, however short the text.
_BUCKETS_PER_WORD, _MOST_BUCKETS = 8, 500_000


def read_fasttext(path: Path, limit: int | None = None) -> StaticVectors:
    """The first `limit` words of a `.bin` model or of a text file, either of which may be `.gz` or `.xz`."""
    is_model = (path.with_suffix("") if path.suffix in _OPENERS else path).suffix == ".bin"
    try:
        if is_model:
            with _unpacked(path) as plain:
                return _with_ngrams(load_facebook_vectors(str(plain.absolute())), limit)
        table = KeyedVectors.load_word2vec_format(str(path.absolute()), limit=limit, unicode_errors="replace")
    except _FAULTS as error:
        shape = "a whole fastText model" if is_model else "a line `WORDS SIZE`, then a word and SIZE numbers a line"
        raise UserError(f"cannot read the vectors {path}: {first_line(error).rstrip('.')}. Give {shape}.") from error
    return _sound_rows(table, path)


def train_fasttext(text: Sequence[Sequence[str]], size: int = 300, epochs: int = 5, seed: int = 0) -> StaticVectors:
    """Skip-gram, on one thread: with more, the same seed gives other vectors each time."""
    sentences = [[plain for word in sentence if (plain := plain_spelling(word))] for sentence in text]
    distinct = len({word for sentence in sentences for word in sentence})
    if not distinct:
        raise UserError("there are no words to train fastText on. Give it some text.")
    buckets = min(_BUCKETS_PER_WORD * distinct, _MOST_BUCKETS)
    options = {"sg": 1, "alpha": 0.05, "min_count": 1, "bucket": buckets, "workers": 1}
    return _with_ngrams(FastText(sentences, vector_size=size, epochs=epochs, seed=seed, **options).wv, None)


@contextmanager
def _unpacked(path: Path) -> Iterator[Path]:
    """gensim reads a model's matrices straight from the file descriptor, past any decompressor."""
    if path.suffix not in _OPENERS:
        yield path
        return
    with TemporaryDirectory() as folder:
        plain = Path(folder, "model.bin")
        with _OPENERS[path.suffix](path) as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield plain


def _with_ngrams(model: Any, limit: int | None) -> StaticVectors:
    def compose(words: Sequence[str]) -> np.ndarray:
        vectors = np.stack([model.get_vector(word) for word in words])
        if not np.isfinite(vectors).all():
            raise UserError("the fastText model holds values that are not numbers. Fetch or train it again.")
        return vectors

    words = model.index_to_key[:limit]
    return StaticVectors(words, compose(words), compose)


def _sound_rows(table: Any, path: Path) -> StaticVectors:
    """gensim accepts NaN, spreads a lone value over its row, and leaves a row named None for each repeated word."""
    vectors = table.vectors
    named = np.array([word is not None for word in table.index_to_key[: len(vectors)]], bool)
    sound = named & np.isfinite(vectors).all(axis=1) & (vectors != vectors[:, :1]).any(axis=1)
    # Published files have a few broken characters, and one in a legacy code page has little else.
    if 20 * sum("\ufffd" in (word or "") for word in table.index_to_key) > len(vectors):
        raise UserError(f"{path} is not UTF-8 text. Convert it, as with iconv.")
    if not sound.any():
        raise UserError(f"{path} has no usable vector. Give a fastText .vec or .bin file.")
    if skipped := int((~sound).sum()):
        logger.warning("%s: %d rows skipped: repeated words, rows of one value, or not numbers", path, skipped)
    return StaticVectors([table.index_to_key[row] for row in np.flatnonzero(sound)], vectors[sound])
