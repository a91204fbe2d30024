import numpy as np
import pyarrow as pa
import pytest
import torch
from scipy.spatial.distance import pdist
from transformers import AutoModel, AutoTokenizer

from xlmr_transfer.errors import UserError
from xlmr_transfer.lexical import inverted_index, spelling
from xlmr_transfer.lexical.inverted_index import inverted_index_vectors
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder
from xlmr_transfer.lexical.spelling import SpellingIndex
from xlmr_transfer.lexical.static_vectors import StaticVectors, frequent_words

WORDS = ["Warszawa", "Kowalski", "Kowalska", "rzeka"]
TABLE = StaticVectors(WORDS, np.eye(4))
ENGLISH = [["the", "dog", "the"], ["the", "cat"], [], ["a", "dog"], ["Praha"]]
CZECH = [["pes"], ["kočka"], ["nic"], ["pes"], ["Praha", "\u200b"]]


def columns():
    return [pa.chunked_array([side[:3], side[3:]], pa.list_(pa.string())) for side in (ENGLISH, CZECH)]


def test_words_are_counted_in_their_plain_spelling():
    text = [["a", "War\u00adszawa", "\u200b"], ["Warszawa", "b"]]
    assert frequent_words(text) == ["Warszawa", "a", "b"] and frequent_words(text, 1) == ["Warszawa"]


def test_an_unknown_word_is_its_lower_case_or_else_those_spelt_like_it():
    known, capital, inflected, alien, empty = TABLE.of(["Kowalska", "RZEKA", "Kowalskiego", "字", ""])
    assert known.tolist() == [0, 0, 1, 0] and capital.tolist() == [0, 0, 0, 1]
    assert inflected[1] > inflected[2] > inflected[0] == 0 and inflected.sum() == pytest.approx(1)
    assert not alien.any() and not empty.any() and TABLE.of([]).shape == (0, 4)


def test_a_known_word_is_not_its_own_neighbour(monkeypatch):
    monkeypatch.setattr(spelling, "_BLOCK", 2)
    rows, weights = SpellingIndex(WORDS).neighbours(["Kowalski", "Kowalska", "Warszawa"])
    assert rows[:2, 0].tolist() == [2, 1] and not weights[2].any()


def test_standardising_keeps_the_directions_that_vary():
    plane = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    wide = StaticVectors(WORDS, np.hstack([plane, np.full((4, 3), 5)]))
    np.testing.assert_allclose(pdist(wide.standardised(2).vectors), pdist(plane), atol=1e-5)
    assert wide.standardised(9).vectors.shape == (4, 5)


def test_a_saved_table_loads_back(tmp_path):
    TABLE.save(tmp_path)
    back = StaticVectors.load(tmp_path)
    assert back.words == WORDS and (back.vectors == TABLE.vectors).all()


@torch.no_grad()
def test_the_encoder_reads_any_word_alone(tiny_encoder):
    model, tokenizer = AutoModel.from_pretrained(tiny_encoder), AutoTokenizer.from_pretrained(tiny_encoder)
    expected = [model(**tokenizer(word, return_tensors="pt")).last_hidden_state[0].mean(dim=0) for word in WORDS]
    vectors = SentenceEncoder(tiny_encoder).word_vectors(WORDS[:2]).including(WORDS)
    assert vectors.words == WORDS and TABLE.including(["nowe"]).words == WORDS
    np.testing.assert_allclose(vectors.vectors, torch.stack(expected), atol=1e-5)
    rounded = SentenceEncoder(tiny_encoder, "bfloat16").word_vectors(WORDS).vectors
    np.testing.assert_allclose(rounded, vectors.vectors, atol=0.05)


def test_the_encoders_own_capitalised_words_are_single_pieces_in_the_alphabet(tiny_encoder):
    encoder = SentenceEncoder(tiny_encoder)
    words = encoder.capitalised_words(set("Warsz"))
    assert "Wars" in words and set("".join(words)) <= set("Warsz")
    assert all(word[0] == "W" and len(encoder.splitter.split_each([word])[0]) == 1 for word in words)


@pytest.mark.parametrize("block", [2, 100])
def test_the_inverted_index_keeps_the_cosines_of_the_sets_of_sentences(block, monkeypatch):
    monkeypatch.setattr(inverted_index, "_BLOCK_SENTENCES", block)
    table = inverted_index_vectors(columns(), size=5)
    assert sorted(table.words) == ["Praha", "a", "cat", "dog", "kočka", "nic", "pes", "the"]
    sets = np.array([[word in en + cs for en, cs in zip(ENGLISH, CZECH, strict=True)] for word in table.words])
    np.testing.assert_allclose(pdist(table.vectors, "cosine"), pdist(sets, "cosine"), atol=1e-4)


def test_the_inverted_index_is_cut_to_its_size_and_its_most_frequent_words():
    table = inverted_index_vectors(columns(), size=2, limit=3)
    assert table.vectors.shape == (3, 2) and table.words[0] == "the"


def test_the_inverted_index_refuses_unequal_sides_and_no_text():
    english, czech = columns()
    with pytest.raises(UserError, match="differ in length"):
        inverted_index_vectors([english, czech.slice(1)])
    with pytest.raises(UserError, match="need parallel text"):
        inverted_index_vectors([english.slice(2, 1)])
