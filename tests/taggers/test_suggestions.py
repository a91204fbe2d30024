import numpy as np
import pytest

from xlmr_transfer.taggers.suggestions import most_instructive, of_types


def order(texts, labelled=()):
    """The model is sure of all but the words with a capital."""
    sentences = [text.split() for text in texts]
    rows = [np.array([[0.5, 0.5, 0] if word.istitle() else [1, 0, 0] for word in words]) for words in sentences]
    return [texts[index] for index in most_instructive(sentences, rows, [text.split() for text in labelled])]


def test_doubt_counts_for_each_word_read_and_a_fragment_does_not_win():
    texts = ["nic nie wiem", "Ola" + " bardzo" * 20, "Jan", "Ewa i Adam widzą Radom"]
    assert order(texts) == texts[::-1]


def test_near_duplicates_of_what_is_labelled_or_chosen_are_left_out():
    texts = [
        "Akcje Orlenu wzrosły dziś o 3 %",
        "Akcje Orlenu wzrosły dzisiaj o 5 %",
        "Ewa mieszka w Radomiu .",
        "1 : 0",
    ]
    assert order(texts, labelled=["EWA mieszkała w Radomiu"]) == texts[:1]


def test_other_types_count_as_outside():
    labels, row = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"], np.array([[0.1, 0.4, 0.2, 0.3, 0]])
    assert of_types(row, labels, ["PER"])[0] == pytest.approx([0.7, 0.3, 0])
