import numpy as np
import pytest

from xlmr_transfer.lexical import cognates
from xlmr_transfer.lexical.cognates import induce_cognates, sound_alike


@pytest.mark.parametrize(
    "words", [("Варшава", "Warszawa", "Varšava"), ("хор", "chór"), ("Чехия", "Czechia"), ("група", "grupa", "группа")]
)
def test_cognates_sound_alike_in_any_script(words):
    assert len(set(map(sound_alike, words))) == 1


@pytest.mark.parametrize("block", [1, 2**23])
def test_meaning_decides_between_like_spellings_and_an_unlike_word_gets_no_cognate(block, monkeypatch):
    monkeypatch.setattr(cognates, "_BLOCK_CELLS", block)
    candidates = {"lot": (0, 1, 0), "kot": (0, 1, 0), "koty": (1, 0, 0)}
    words = {"кот": (1, 0, 0), "собака": (0, 0, 1)}
    vectors, candidate_vectors = (np.array([*side.values()], np.float32) for side in (words, candidates))
    assert induce_cognates([*words], vectors, [*candidates], candidate_vectors) == {"кот": ["koty"]}
