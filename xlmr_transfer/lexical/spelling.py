"""The known words that are spelt most like a word, by the character n-grams that they share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

NEIGHBOURS = 8
_NGRAM_LENGTHS = (3, 4, 5)
# An n-gram of more words than this says little about any of them, and would take most of the time.
_MOST_WORDS_PER_NGRAM = 1000
_TEMPERATURE = 0.1
_BLOCK = 1024


def _ngrams(word: str) -> list[str]:
    """Of the word in lower case, and as it is written, so that a name is nearer to other names."""
    forms = dict.fromkeys([f"<{word.lower()}>", f"<{word}>"])
    found = (form[at : at + n] for form in forms for n in _NGRAM_LENGTHS for at in range(len(form) - n + 1))
    return list(dict.fromkeys(found))


class SpellingIndex:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._rows = {word: row for row, word in enumerate(words)}

    def row(self, word: str) -> int | None:
        """Where the word is, or else its lower case: many published vectors have no capitals."""
        return self._rows.get(word, self._rows.get(word.lower()))

    def neighbours(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each word, NEIGHBOURS rows and their weights, which add up to 1, or to 0 if none is like it.

        A known word is not its own neighbour: it gets what it would if it were unknown.
        """
        rows = np.zeros((len(words), NEIGHBOURS), np.int64)
        weights = np.zeros(rows.shape, np.float32)
        for start in range(0, len(words), _BLOCK):
            vectorizer, postings = self._postings
            block = words[start : start + _BLOCK]
            cosines = vectorizer.transform(block) @ postings
            for at, (word, first, last) in enumerate(zip(block, cosines.indptr, cosines.indptr[1:], strict=False)):
                others = cosines.indices[first:last] != self.row(word)
                found, values = cosines.indices[first:last][others], cosines.data[first:last][others]
                top = np.lexsort((found, -values))[:NEIGHBOURS]  # a tie goes to the more frequent word
                shares = np.exp(values[top] / _TEMPERATURE)
                rows[start + at, : len(top)], weights[start + at, : len(top)] = found[top], shares / shares.sum()
        return rows, weights

    @cached_property
    def _postings(self) -> tuple[Any, Any]:
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and seldom needed

        vectorizer = TfidfVectorizer(analyzer=_ngrams, max_df=_MOST_WORDS_PER_NGRAM)
        return vectorizer, vectorizer.fit_transform(self.words).T.tocsr()
