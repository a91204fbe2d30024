"""Turning one language's word vectors onto another's."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from xlmr_transfer.lexical.cognates import sound_alike
from xlmr_transfer.lexical.lexicon import Lexicon
from xlmr_transfer.lexical.static_vectors import StaticVectors, unit


def seed_pairs(source: StaticVectors, target: StaticVectors, lexicon: Lexicon | None) -> list[tuple[int, int]]:
    """The rows of words that translate each other: by the lexicon, or with none, those that are spelt alike."""
    if lexicon is None:
        rows = {sound_alike(word): row for row, word in reversed(list(enumerate(target.words)))}
        found = [(row, rows.get(sound_alike(word))) for row, word in enumerate(source.words)]
    else:
        found = [
            (row, target.index.row(translation))
            for row, word in enumerate(source.words)
            for translation in lexicon.get(word.lower(), ())
        ]
    return [(row, other) for row, other in found if other is not None]


def rotation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal matrix that brings each row of `source` nearest to the same row of `target`."""
    return orthogonal_procrustes(unit(source), unit(target))[0]
