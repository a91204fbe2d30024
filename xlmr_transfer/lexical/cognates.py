"""Cognates where no list exists: the word that is spelt most alike across scripts, and means most nearly the same."""

from collections.abc import Sequence

import numpy as np
import regex
from anyascii import anyascii
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from xlmr_transfer.lexical.lexicon import Lexicon
from xlmr_transfer.lexical.static_vectors import unit

SPELLING_WEIGHT = 0.6
LEAST_SCORE = 0.6
_BLOCK_CELLS = 2**23

# What Slavic spellings and their romanisations write differently, though it is the same sound or its reflex.
_SOUNDS = {
    **dict.fromkeys(["shch", "szcz", "sht"], "sc"),
    **{"sh": "s", "sz": "s", "ch": "c", "cz": "c", "ts": "c", "zh": "z", "rz": "r", "kh": "h"},
    **{"g": "h", "w": "v", "x": "ks", "y": "i", "j": "i", "'": ""},
}
_SOUND = regex.compile(r"\L<sounds>", sounds=_SOUNDS)
_REPEAT = regex.compile(r"(.)\1+")


def sound_alike(word: str) -> str:
    """A Latin spelling that cognates tend to share: `шоколад` and `szokolad` are both `sokolad`."""
    latin = anyascii(word.lower().replace("ch", "h"))  # before ч becomes a `ch` too
    return _REPEAT.sub(r"\1", _SOUND.sub(lambda match: _SOUNDS[match[0]], latin.lower()))


def induce_cognates(
    words: Sequence[str],
    vectors: np.ndarray,
    candidates: Sequence[str],
    candidate_vectors: np.ndarray,
    *,
    spelling_weight: float = SPELLING_WEIGHT,
    least_score: float = LEAST_SCORE,
) -> Lexicon:
    """Each word's best candidate, by a weighted mean of edit similarity and cosine. The vectors share one space."""
    if not candidates:
        return {}
    sounds, meanings = list(map(sound_alike, candidates)), unit(candidate_vectors).T
    size = max(1, _BLOCK_CELLS // len(candidates))
    lexicon = {}
    for start in range(0, len(words), size):
        block = words[start : start + size]
        spelling = cdist(list(map(sound_alike, block)), sounds, scorer=Levenshtein.normalized_similarity, workers=-1)
        scores = spelling_weight * spelling + (1 - spelling_weight) * unit(vectors[start : start + size]) @ meanings
        for word, best, score in zip(block, scores.argmax(axis=1), scores.max(axis=1), strict=True):
            if score >= least_score:
                lexicon[word] = [candidates[best]]
    return lexicon
