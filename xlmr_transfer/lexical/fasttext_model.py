"""A fastText `.bin`, mapped and not loaded: the published ones are 7 GB, of which a run reads a few rows."""

import mmap
import re
import struct
from collections.abc import Sequence
from typing import IO

import numpy as np
from gensim.models.fasttext import ft_ngram_hashes

_MAGIC = struct.pack("<i", 793712314)  # with a version after it; the first models have neither
_SETTINGS = struct.Struct("<i28x3i12x")  # dimensions, buckets, and the shortest and longest n-gram
_COUNTS = struct.Struct("<3i8x")  # entries, words and labels
_ENTRY = re.compile(rb"([^\0]*)\0.{9}", re.DOTALL)  # a word, then its count and kind
_SHAPE = struct.Struct("<2q")


class MappedModel:
    """Raises `ValueError` or `struct.error` for a file that is cut short or of another kind."""

    def __init__(self, file: IO[bytes]) -> None:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        is_new = content[:4] == _MAGIC
        at = 8 * is_new
        size, self._buckets, self._shortest, self._longest = _SETTINGS.unpack_from(content, at)
        entries, words, labels = _COUNTS.unpack_from(content, at := at + _SETTINGS.size)
        at += _COUNTS.size + 8 * is_new
        if labels or entries != words:
            raise ValueError("it is a classifier, or no model")
        self.rows: dict[str, int] = {}  # of each word, the most frequent first
        for row in range(words):
            if (entry := _ENTRY.match(content, at)) is None:
                raise ValueError("it ends among its words")
            self.rows.setdefault(entry[1].decode(errors="backslashreplace"), row)
            at = entry.end()
        shape = _SHAPE.unpack_from(content, at := at + is_new)
        if shape != (words + self._buckets, size):
            raise ValueError("it is quantised, or no model")
        self._matrix = np.frombuffer(content, "<f4", shape[0] * size, at + _SHAPE.size).reshape(shape)
        self._first_bucket = words

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """For each word, the mean of its own row, if it has one, and those of its n-grams."""
        vectors = np.zeros((len(words), self._matrix.shape[1]), np.float32)
        for vector, word in zip(vectors, words, strict=True):
            hashes = ft_ngram_hashes(word, self._shortest, self._longest, self._buckets) if self._buckets else []
            own = [self.rows[word]] if word in self.rows else []
            if rows := own + [self._first_bucket + bucket for bucket in hashes]:
                vector[:] = self._matrix[rows].mean(axis=0)
        return vectors
