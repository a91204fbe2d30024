"""Inverted-index vectors: a word is the parallel sentences that it occurs in, reduced by SVD."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import linalg, sparse

from xlmr_transfer.errors import UserError
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.text.words import plain_spelling

_BLOCK_SENTENCES = 50_000
_SPARE_DIMENSIONS = 10
_POWER_ITERATIONS = 3


def inverted_index_vectors(
    columns: Sequence[pa.ChunkedArray], size: int = 300, limit: int | None = None, seed: int = 0
) -> StaticVectors:
    """One table for all languages, of the `limit` most frequent words. A column has a list of words in each row."""
    if len({len(column) for column in columns}) > 1:
        raise UserError("the sides of the parallel text differ in length. Give each the same sentences, in order.")
    counts: Counter[str] = Counter()
    for column in columns:
        for item in pc.value_counts(pc.list_flatten(column)).to_pylist():
            counts[plain_spelling(item["values"])] += item["counts"]
    del counts[""]
    if not counts:
        raise UserError("inverted-index vectors need parallel text, and there is none. Choose other vectors.")
    rows = {word: row for row, (word, _) in enumerate(counts.most_common(limit))}
    blocks = [
        _occurrences([column.slice(start, _BLOCK_SENTENCES) for column in columns], rows)
        for start in range(0, len(columns[0]), _BLOCK_SENTENCES)
    ]
    # Each word's row gets length 1, or the components would describe little but the commonest words.
    scale = sparse.diags_array(np.sum([block.sum(axis=1) for block in blocks], axis=0) ** -0.5)
    return StaticVectors(list(rows), _reduced([scale @ block for block in blocks], size, seed))


def _occurrences(columns: Sequence[pa.ChunkedArray], rows: dict[str, int]) -> sparse.csr_array:
    """[words, sentences]: 1 where any side of the sentence has the word."""
    places = []
    for column in columns:
        sentences = column.combine_chunks()
        words = pc.list_flatten(sentences).dictionary_encode()
        row_of = np.array([rows.get(plain_spelling(word), -1) for word in words.dictionary.to_pylist()], np.int64)
        found = np.stack([row_of[words.indices.to_numpy()], pc.list_parent_indices(sentences).to_numpy()])
        places.append(found[:, found[0] >= 0])
    word, sentence = np.concatenate(places, axis=1)
    ones = np.ones(len(word), np.float32)
    return sparse.csr_array((ones, (word, sentence)), shape=(len(rows), len(columns[0]))).sign()


def _reduced(blocks: Sequence[sparse.csr_array], size: int, seed: int) -> np.ndarray:
    """U times S of a randomised SVD, a block of sentences at a time, so that no dense matrix grows with the text."""

    def spread(basis: np.ndarray) -> np.ndarray:
        return sum((block @ (block.T @ basis) for block in blocks), np.zeros_like(basis))

    basis = np.random.default_rng(seed).standard_normal((blocks[0].shape[0], size + _SPARE_DIMENSIONS), np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = linalg.qr(spread(basis), mode="economic")[0]
    variances, rotation = np.linalg.eigh(basis.T @ spread(basis))
    return basis @ (rotation * np.sqrt(variances.clip(min=0)))[:, ::-1][:, :size]
