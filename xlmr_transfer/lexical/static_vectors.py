"""Words with vectors, and a way to get one for any other word."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.lexical.spelling import SpellingIndex
from xlmr_transfer.text.words import plain_spelling

Compose = Callable[[Sequence[str]], np.ndarray]

_WORDS_FILE = "words.json"
_VECTORS_FILE = "vectors.safetensors"


def frequent_words(text: Iterable[Sequence[str]], limit: int | None = None) -> list[str]:
    """The distinct words in their plain spelling, the most frequent first."""
    counts: Counter[str] = Counter()
    for word, count in Counter(word for sentence in text for word in sentence).items():
        counts[plain_spelling(word)] += count
    del counts[""]
    return [word for word, _ in counts.most_common(limit)]


class StaticVectors:
    def __init__(self, words: Sequence[str], vectors: np.ndarray, compose: Compose | None = None) -> None:
        """`compose` is the source's own way to read other words: fastText's n-grams, or an encoder's pieces."""
        self.words, self.vectors, self.compose = list(words), vectors.astype(np.float32, copy=False), compose
        self.index = SpellingIndex(self.words)

    def of(self, words: Sequence[str]) -> np.ndarray:
        """One row for each word. With no `compose`, an unknown word is a mean of those spelt like it, or zero."""
        if self.compose is not None:
            return self.compose(words) if words else self.vectors[:0]
        rows = [self.index.row(word) for word in words]
        found = self.vectors[[row or 0 for row in rows]]
        unknown = [at for at, row in enumerate(rows) if row is None]
        for at, near, weights in zip(unknown, *self.index.neighbours([words[at] for at in unknown]), strict=True):
            found[at] = weights @ self.vectors[near]
        return found

    def including(self, words: Iterable[str]) -> "StaticVectors":
        """With these words in the table too, if the source can say more of them than their spelling does."""
        known = set(self.words)
        new = [word for word in dict.fromkeys(words) if word not in known] if self.compose else []
        return StaticVectors(self.words + new, np.concatenate([self.vectors, self.of(new)]), self.compose)

    def standardised(self, most_dimensions: int) -> "StaticVectors":
        """The table alone: centred, cut to its principal components if it is wider, and with rows of length 1."""
        vectors = unit(self.vectors)
        vectors -= vectors.mean(axis=0)
        if vectors.shape[1] > most_dimensions:
            vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -most_dimensions:]
        return StaticVectors(self.words, unit(vectors))

    def save(self, folder: Path) -> None:
        """The table, without `compose`."""
        write_json(folder / _WORDS_FILE, self.words)
        save_file({"vectors": np.ascontiguousarray(self.vectors)}, folder / _VECTORS_FILE)

    @classmethod
    def load(cls, folder: Path) -> "StaticVectors":
        return cls(read_json(folder / _WORDS_FILE), load_file(folder / _VECTORS_FILE)["vectors"])


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
