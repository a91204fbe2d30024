"""The bi-LSTM's tokenizer: any word as a weighted sum of the rows of its table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlmr_transfer.errors import UserError
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.model_files import model_file
from xlmr_transfer.lexical.spelling import NEIGHBOURS, SpellingIndex
from xlmr_transfer.taggers.bilstm_model import CASES

WORDS_FILE = "vocab.json"
_MOST_REMEMBERED = 200_000


def case_of(word: str) -> int:
    if word.islower():
        return CASES.index("lower")
    if word.istitle():
        return CASES.index("title")
    if word.isupper():
        return CASES.index("upper")
    if any(map(str.isalpha, word)):
        return CASES.index("mixed")
    return CASES.index("number" if any(map(str.isdigit, word)) else "other")


class WordTokenizer:
    def __init__(self, words: Sequence[str]) -> None:
        self.index = SpellingIndex(words)
        self._neighbours: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def __reduce__(self) -> tuple[type, tuple[Sequence[str]]]:
        """Without what it has remembered, so that use does not change the pickle."""
        return WordTokenizer, (self.index.words,)

    @classmethod
    def from_pretrained(cls, name: str) -> "WordTokenizer":
        words = read_json(model_file(name, WORDS_FILE))
        if not isinstance(words, list):
            raise UserError(f"{WORDS_FILE} of the model {name} is no list of words. Copy or save the model again.")
        return cls(words)

    def save_pretrained(self, folder: Path) -> None:
        write_json(folder / WORDS_FILE, self.index.words)

    def __call__(self, words: Sequence[str], hidden: Sequence[bool]) -> tuple[np.ndarray, np.ndarray]:
        """Rows and their weights. A word that is unknown, or `hidden`, gets those of the words spelt most like it."""
        own = [None if hide else self.index.row(word) for word, hide in zip(words, hidden, strict=True)]
        if len(self._neighbours) > _MOST_REMEMBERED:
            self._neighbours.clear()
        new = [word for word, row in zip(words, own, strict=True) if row is None and word not in self._neighbours]
        self._neighbours.update(zip(new, zip(*self.index.neighbours(new), strict=True), strict=True))
        rows, weights = np.zeros((len(words), NEIGHBOURS), np.int64), np.zeros((len(words), NEIGHBOURS), np.float32)
        for at, (word, row) in enumerate(zip(words, own, strict=True)):
            if row is None:
                rows[at], weights[at] = self._neighbours[word]
            else:
                rows[at, 0], weights[at, 0] = row, 1
        return rows, weights
