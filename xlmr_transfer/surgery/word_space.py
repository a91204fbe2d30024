"""The static space of fastText vectors, as in WECHSEL itself."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import sparse

from xlmr_transfer.errors import UserError
from xlmr_transfer.lexical.lexicon import Lexicon
from xlmr_transfer.lexical.procrustes import rotation, seed_pairs
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.surgery.spaces import StaticSpace
from xlmr_transfer.surgery.vocabulary import LanguageText

_FEWEST_SEED_PAIRS = 10


class WordSpace(StaticSpace):
    def __init__(
        self,
        load: Callable[[LanguageText], StaticVectors],
        anchor: LanguageText | None,
        lexicons: Mapping[str, Lexicon],
    ) -> None:
        """Unless they are aligned already, all languages are turned onto `anchor`, into which `lexicons` lead."""
        self._load, self._anchor, self._lexicons = load, anchor, lexicons
        self._anchor_table: StaticVectors | None = None
        self._open: tuple[LanguageText, StaticVectors, np.ndarray] | None = None

    def piece_vectors(self, text: LanguageText) -> np.ndarray:
        table, turn = self._table(text)
        return (table.of(text.vocabulary.spellings) if table.compose else _from_words(table, text)) @ turn

    def word_vectors(self, text: LanguageText, words: Sequence[str]) -> np.ndarray:
        table, turn = self._table(text)
        return table.of(words) @ turn

    def _table(self, text: LanguageText) -> tuple[StaticVectors, np.ndarray]:
        """One language is open at a time, since a fastText model takes over 7 GB."""
        if self._anchor and text is not self._anchor and self._anchor_table is None:
            self._table(self._anchor)
        if self._open is None or self._open[0] is not text:
            self._open = None
            table = self._load(text)
            if text is self._anchor:
                self._anchor_table = StaticVectors(table.words, table.vectors)
            self._open = text, table, self._turn(text, table)
        return self._open[1:]

    def _turn(self, text: LanguageText, table: StaticVectors) -> np.ndarray:
        anchor, size = self._anchor_table, table.vectors.shape[1]
        if anchor is None or text is self._anchor:
            return np.eye(size, dtype=np.float32)
        if anchor.vectors.shape[1] != size:
            raise UserError(f"the {text.lang} vectors are not as wide as the donor's. Give --vectors of one size.")
        pairs = seed_pairs(table, anchor, self._lexicons.get(text.lang))
        if len(pairs) < _FEWEST_SEED_PAIRS:
            raise UserError(
                f"only {len(pairs)} pairs of words tie the {text.lang} vectors to the donor's. "
                "Give --lexicons a dictionary between the two."
            )
        rows, anchor_rows = map(list, zip(*pairs, strict=True))
        return rotation(table.vectors[rows], anchor.vectors[anchor_rows])


def _from_words(table: StaticVectors, text: LanguageText) -> np.ndarray:
    """A piece is the mean of the words that contain it. They come by falling frequency, so each weighs 1 / rank."""
    places = {row: place for place, row in enumerate(text.vocabulary.rows)}
    # Many tables have no capitals, and then `warszawa` stands for `Warszawa` too.
    forms = [(rank, word) for rank, word in enumerate(table.words)]
    forms += [(rank, word.title()) for rank, word in forms if word.islower() and table.index.row(word.title()) == rank]
    split = text.splitter.split_each([word for _, word in forms])
    cells = {(places[row], rank) for (rank, _), rows in zip(forms, split, strict=True) for row in rows if row in places}
    pieces, ranks = np.array(sorted(cells), int).reshape(-1, 2).T
    weights = sparse.csr_array((1 / (1 + ranks), (pieces, ranks)), (len(places), len(table.words)), np.float32)
    return weights @ table.vectors / weights.sum(axis=1).clip(min=1e-12)[:, None]
