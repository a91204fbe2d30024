import pickle

import pytest
from transformers import BertTokenizer

from tests.lookup import lookup_network
from xlmr_transfer import Tagger
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.text.spans import Span
from xlmr_transfer.training.examples import make_examples

NETWORK = lookup_network()


def read(text):
    return ["".join(NETWORK.tokenizer.convert_ids_to_tokens(word)) for word in NETWORK.split([text.split()])[0]]


@pytest.mark.parametrize("spell", [str.lower, str.upper])
def test_names_are_found_in_one_case_at_the_offsets_of_the_text_as_given(spell):
    text = spell("To Anna Kowalska i Могилёв.")
    found = [(entity["start"], entity["text"], entity["type"]) for entity in Tagger(NETWORK).tag(text)]
    assert found == [(3, spell("Anna Kowalska"), "PER"), (19, spell("Могилёв"), "LOC")]


def test_guessed_capitals_are_marked_and_real_ones_are_left_alone():
    assert read("anna kraków") == read("ANNA KRAKÓW") == ["▁Anna", "▁Kraków▁<unk>"]
    assert read("anna Kraków") == ["▁anna", "▁Kraków"]
    assert read("1 2") == ["▁1", "▁2"]


def test_a_vocabulary_with_no_case_reads_text_as_it_is():
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "anna"]
    splitter = PieceSplitter.of(BertTokenizer(vocab={piece: row for row, piece in enumerate(vocabulary)}))
    assert splitter.for_tagging([["anna"], ["ANNA"]]) == [[[6]], [[6]]]


def test_each_window_of_a_long_sentence_has_the_mark():
    assert [at for at, word in enumerate(read("anna " * 120)) if "<unk>" in word] == [19, 69, 119]


def test_a_share_of_sentences_is_learnt_again_with_guessed_capitals():
    examples = make_examples(NETWORK, [Sentence(["Anna", "Kraków"], [Span(0, 1, "PER")])] * 400)
    marked = [example for example in examples if NETWORK.splitter.unknown in example.pieces]
    assert len(examples) - len(marked) == 400 and 80 < len(marked) < 120
    assert {tuple(example.targets.argmax(axis=1)) for example in marked} == {(3, 0, 0, 0)}


def test_remembered_words_change_neither_the_pieces_nor_the_pickle(monkeypatch):
    splitter = lookup_network().splitter
    before, words = pickle.dumps(splitter), [["Anna", "ma"], ["ma", "Kraków"]]
    first = splitter.split(words)
    monkeypatch.setattr("xlmr_transfer.encoding.pieces._REMEMBERED_WORDS", 1)
    assert splitter.split(words[::-1]) == first[::-1] and pickle.dumps(splitter) == before
