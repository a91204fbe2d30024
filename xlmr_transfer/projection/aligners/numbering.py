"""One side of a parallel text as flat arrays of word numbers."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xlmr_transfer.projection.aligners.links import word_counts
from xlmr_transfer.text.words import plain_spelling

_ROWS_AT_ONCE = 20_000


class Side(NamedTuple):
    words: np.ndarray  # every sentence's, end to end
    starts: np.ndarray  # where each sentence begins in `words`, and where the last one ends
    vocabulary_size: int


def number_words(sentences: pa.ChunkedArray, kept: np.ndarray) -> Side:
    """Spellings that differ only in case or invisible marks share a number. Rows not `kept` become empty."""
    starts = np.concatenate([[0], np.cumsum(word_counts(sentences) * kept)])
    words = np.empty(starts[-1], np.uint32)
    by_form: dict[str, int] = {}
    by_spelling: dict[str, int] = {}
    for first in range(0, len(sentences), _ROWS_AT_ONCE):
        last = min(first + _ROWS_AT_ONCE, len(sentences))
        rows = sentences[first:last].filter(kept[first:last]).combine_chunks()
        encoded = rows.flatten().fill_null("").dictionary_encode()
        spellings = encoded.dictionary.to_pylist()
        for spelling in spellings:
            if spelling not in by_spelling:
                by_spelling[spelling] = by_form.setdefault(plain_spelling(spelling).casefold(), len(by_form))
        numbers = np.array([by_spelling[spelling] for spelling in spellings], np.uint32)
        words[starts[first] : starts[last]] = numbers[encoded.indices.to_numpy()]
    return Side(words, starts, len(by_form))
