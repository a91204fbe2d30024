import json
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy.special import digamma

from tests.projection.aligners.bitext import align, column, ends, rotated_links, rotated_pairs
from xlmr_transfer.projection.aligners import numbering
from xlmr_transfer.projection.aligners.choice import make_aligner
from xlmr_transfer.projection.aligners.ibm import IbmAligner
from xlmr_transfer.projection.aligners.ibm_kernels import exp_digamma
from xlmr_transfer.projection.aligners.symmetrising import grow_diag_final_and


def textbook_posteriors(pairs, tension, iterations):
    """Sentence by sentence, as in the paper: for each target word, the posterior of each source word, then of none."""
    table = None
    for _ in range(iterations):
        counts, posteriors = Counter(), []
        for source, target in pairs:
            posteriors.append([])
            for j, word in enumerate(target, 1):
                prior = np.exp(-tension * abs(np.arange(1, len(source) + 1) / len(source) - j / len(target)))
                scores = np.append(0.92 * prior / prior.sum(), 0.08)
                scores *= [table[other, word] if table else 1 for other in [*source, None]]
                posteriors[-1].append(scores / scores.sum())
                for other, share in zip([*source, None], posteriors[-1][-1], strict=True):
                    counts[other, word] += share
        totals = Counter()
        for (other, _), count in counts.items():
            totals[other] += count + 0.01
        table = {key: math.exp(digamma(count + 0.01) - digamma(totals[key[0]])) for key, count in counts.items()}
    return posteriors


@pytest.mark.parametrize("tension", [0.0, 4.0])
def test_probabilities_are_the_textbook_posteriors(tension):
    pairs = [(source, target[: 2 + row % 6]) for row, (source, target) in enumerate(rotated_pairs(40))]
    by_target = textbook_posteriors(pairs, tension, 3)
    by_source = textbook_posteriors([pair[::-1] for pair in pairs], tension, 3)
    aligned = align(IbmAligner(tension, iterations=3), pairs)
    assert sum(map(len, aligned)) > 100
    for links, targets, sources in zip(aligned, by_target, by_source, strict=True):
        for i, j, probability in links:
            expected = targets[j][i] * (targets[j].argmax() == i) + sources[i][j] * (sources[i].argmax() == j)
            assert probability == pytest.approx(expected / 2, abs=1e-3)


def test_exp_digamma():
    counts = np.geomspace(0.01, 1e8, 50)
    assert exp_digamma(counts) == pytest.approx(np.exp(digamma(counts)), rel=3e-4, abs=0)


@pytest.mark.parametrize("method", ["ibm1", "ibm2"])
def test_it_finds_the_true_links(method):
    pairs = rotated_pairs(300)
    aligned = align(make_aligner(method), pairs)
    assert list(map(ends, aligned)) == [rotated_links(len(source)) for source, _ in pairs]
    assert all(0.5 < link.probability <= 1 for links in aligned for link in links)


def test_only_model_2_tells_a_repeated_word_by_its_place():
    pairs = [*rotated_pairs(100), (["s1", "s2", "s3", "s4", "s1"], ["t1", "t2", "t3", "t4", "t1"])]
    assert ends(align(make_aligner("ibm2"), pairs)[-1]) == [(index, index) for index in range(5)]
    assert (4, 4) not in ends(align(make_aligner("ibm1"), pairs)[-1])


def test_threads_and_slices_change_nothing(monkeypatch):
    pairs = rotated_pairs(300)
    expected = align(IbmAligner(threads=1), pairs)
    monkeypatch.setattr(numbering, "_ROWS_AT_ONCE", 11)
    assert align(IbmAligner(threads=3), pairs) == expected


def test_spellings_of_a_word_share_a_number():
    rows = [["Алекса́ндр", "War\u00adszawa"], ["left", "out"], ["warszawa", "АЛЕКСАНДР", "i"]]
    side = numbering.number_words(column(rows, 1), np.array([True, False, True]))
    assert (side.words.tolist(), side.starts.tolist()) == ([0, 1, 1, 0, 2], [0, 2, 2, 5])


def test_pairs_that_are_left_out_teach_nothing(monkeypatch):
    monkeypatch.setattr(numbering, "_ROWS_AT_ONCE", 2)
    pairs = rotated_pairs(20)
    left_out = [(["s1"], []), (["s1"] * 1001, ["t2"])]
    assert align(IbmAligner(), left_out + pairs) == [[], [], *align(IbmAligner(), pairs)]


def test_grow_diag_final_and():
    # 0-0 is agreed, 1-1 and then 1-2 grow from it, 3-5 has two free ends, and 4-0 is far off with one.
    linked = grow_diag_final_and(np.array([0, 1, -1, 5, 0], np.int16), np.array([0, -1, 1, -1, -1, -1], np.int16))
    assert np.argwhere(linked).tolist() == [[0, 0], [1, 1], [1, 2], [3, 5]]


def test_identity_has_the_settings_but_not_the_threads():
    aligners = [make_aligner("ibm1"), make_aligner("ibm2"), IbmAligner(iterations=2), IbmAligner(threads=7)]
    assert len({json.dumps(aligner.identity) for aligner in aligners}) == 3


def test_it_needs_no_torch():
    code = """
import sys, pyarrow
from xlmr_transfer.projection.aligners.choice import make_aligner
words = pyarrow.chunked_array([[["a"]]])
assert len(list(make_aligner("ibm2").align(words, words))) == 1
print("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
