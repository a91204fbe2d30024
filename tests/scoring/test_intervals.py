import numpy as np
import pytest

from xlmr_transfer.scoring.intervals import interval, resampled_f1, tally
from xlmr_transfer.text.spans import Span

SENTENCES = [[index] for index in range(100)]


def draws(right, units=SENTENCES):
    """For a system that gets the first `right` of a hundred sentences right."""
    predicted = [[Span(0, 1, "PER" if index < right else "LOC")] for index in range(100)]
    return resampled_f1(tally([[Span(0, 1, "PER")]] * 100, predicted), units, seed=0)


def test_a_match_needs_the_boundaries_and_the_type_but_no_entity_id():
    gold = [[Span(0, 1, "PER", "anna"), Span(2, 4, "LOC"), Span(5, 6, "ORG")], []]
    predicted = [[Span(0, 1, "PER"), Span(2, 3, "LOC")], []]
    assert tally(gold, predicted).tolist() == [[2, 5], [0, 0]]


def test_identical_systems_differ_by_exactly_nothing():
    assert interval(0, draws(50) - draws(50)) == {"value": 0, "low": 0, "high": 0}


def test_a_clearly_better_system_excludes_zero():
    # The quantiles of Binomial(100, 0.1). Unpaired draws would give about [-0.04, 0.24].
    assert interval(0.1, draws(60) - draws(50)) == pytest.approx({"value": 0.1, "low": 0.05, "high": 0.16}, abs=0.011)


def test_a_gain_of_one_sentence_does_not():
    assert interval(0.01, draws(51) - draws(50))["low"] == 0


def test_documents_are_drawn_whole():
    assert set(draws(50, units=[range(50), range(50, 100)])) == {0, 0.5, 1}


def test_a_draw_with_no_entity_scores_zero():
    assert set(resampled_f1(np.array([[2.0, 2], [0, 0]]), [[0], [1]], seed=0)) == {0, 1}
