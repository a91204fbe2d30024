from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlmr_transfer.text.decoding import _I_AS_OPENER, as_iob2, decode, type_probabilities
from xlmr_transfer.text.spans import Span, to_tags

LABELS = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
IO = ["I-PER", "O", "I-LOC"]
IOE = ["O", "I-PER", "E-PER", "I-LOC", "E-LOC"]
BARE = ["O", "PER", "LOC"]
BARE_OPENERS = ["O", "PER", "I-PER", "LOC", "I-LOC"]
BIOES = ["O", *(f"{prefix}-{type_}" for type_ in ("PER", "LOC") for prefix in "BIES")]
seeds = st.integers(0, 2**32)


def distributions(seed, words, labels=LABELS):
    return np.random.default_rng(seed).dirichlet(np.full(len(labels), 0.5), words)


def certain(tags, labels):
    return np.eye(len(labels))[[labels.index(tag) for tag in tags.split()]]


def is_valid(tags):
    return all(tag[0] != "I" or before[2:] == tag[2:] for before, tag in pairwise(["O", *tags]))


@given(seeds, st.integers(0, 4))
def test_decoding_finds_the_likeliest_valid_sequence(seed, words):
    rows = distributions(seed, words)

    def likelihood(tags):
        own = rows[range(words), [LABELS.index(tag) for tag in tags]]
        inside = rows[range(words), [LABELS.index(tag.replace("B-", "I-")) for tag in tags]]
        return np.prod(own + _I_AS_OPENER * inside * [tag[0] == "B" for tag in tags])

    greedy = tuple(LABELS[label] for label in rows.argmax(axis=1))
    best = greedy if is_valid(greedy) else max(filter(is_valid, product(LABELS, repeat=words)), key=likelihood)
    assert tuple(to_tags(decode(rows, LABELS), words)) == best


@given(st.lists(st.sampled_from(LABELS), max_size=40))
def test_certain_tags_keep_their_types_and_a_stray_inside_opens(tags):
    mended = [tag if before[2:] == tag[2:] else tag.replace("I-", "B-") for before, tag in pairwise(["O", *tags])]
    assert to_tags(decode(certain(" ".join(tags), LABELS), LABELS), len(tags)) == mended


def test_a_confident_inside_pulls_in_the_doubtful_word_before_it():
    rows = np.array([[0.6, 0, 0, 0.4, 0], [0.05, 0, 0, 0.05, 0.9]])
    assert decode(rows, LABELS) == [Span(0, 2, "PER")]


@pytest.mark.parametrize(
    ("labels", "tags", "expected"),
    [
        (IO, "I-PER I-PER I-LOC O I-LOC", "B-PER I-PER B-LOC O B-LOC"),
        (BARE, "PER PER LOC O LOC", "B-PER I-PER B-LOC O B-LOC"),
        (BARE_OPENERS, "PER PER I-PER O LOC", "B-PER B-PER I-PER O B-LOC"),
        (BIOES, "S-PER B-PER I-PER E-PER O S-LOC", "B-PER B-PER I-PER I-PER O B-LOC"),
        (IOE, "I-PER E-PER E-PER O E-LOC", "B-PER I-PER B-PER O B-LOC"),
        (IO, "", ""),
    ],
)
def test_other_schemes_are_restated_in_iob2(labels, tags, expected):
    np.testing.assert_array_equal(as_iob2(certain(tags, labels), labels), certain(expected, LABELS))


@given(seeds, st.permutations(range(5)))
def test_labels_are_matched_by_name_in_any_order(seed, order):
    rows = distributions(seed, 6)
    np.testing.assert_allclose(as_iob2(rows[:, order], [LABELS[index] for index in order]), rows, atol=1e-6)


@given(seeds, st.sampled_from([IO, IOE, BARE, BARE_OPENERS, BIOES]).flatmap(st.permutations))
def test_restating_keeps_the_probability_of_each_type(seed, labels):
    rows = distributions(seed, 6, labels)
    restated = as_iob2(rows, labels)
    expected = rows @ [[label.endswith(type_) for type_ in ("O", "LOC", "PER")] for label in labels]
    np.testing.assert_allclose(type_probabilities(restated), expected, atol=1e-6)
    assert restated.min() >= 0
