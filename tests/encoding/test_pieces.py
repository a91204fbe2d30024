import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertTokenizer

from tests.lookup import lookup_tokenizer
from xlmr_transfer.encoding.pieces import MAX_PIECES_PER_WORD, PieceSplitter
from xlmr_transfer.encoding.reading import read_words

SPLITTER = PieceSplitter.of(lookup_tokenizer())


def pieces_of(words, splitter=SPLITTER, **options):
    return [list(map(splitter.tokenizer.id_to_token, ids)) for ids in splitter.split([words], **options)[0]]


@pytest.mark.parametrize("word", ["\u200b", "", "\u00a0", "\ufeff", "\u200d"])
def test_an_invisible_word_gets_a_piece_of_its_own(word):
    assert pieces_of([word, "Anna", word, "Kowalska", word]) == [
        ["<unk>"],
        ["▁Anna"],
        ["<unk>"],
        ["▁Kowalska"],
        ["<unk>"],
    ]


@given(st.lists(st.text(), max_size=6))
def test_a_word_has_the_same_pieces_among_any_others(words):
    together = pieces_of(words)
    assert together == [pieces_of([word])[0] for word in words]
    assert all(together)


def test_a_bare_word_mark_goes_with_the_word_that_it_begins():
    assert pieces_of(["Anna", "ma", "i"]) == [["▁Anna"], ["▁", "m", "a"], ["▁", "i"]]


def test_running_text_has_no_spaces_around_punctuation():
    words = ["«", "ma", "»", "."]
    assert pieces_of(words) == [["▁", "«"], ["▁", "m", "a"], ["▁", "»"], ["▁", "."]]
    assert pieces_of(words, as_running_text=True) == [["▁", "«"], ["m", "a"], [], ["»."]]


@pytest.mark.parametrize("word", ["<pad>", "<s>", "a</s>b", "<mask>", "<unk>"])
def test_the_name_of_a_special_piece_is_ordinary_text(word):
    assert [piece for piece in pieces_of([word])[0] if piece != "▁"] == list(word)


def test_words_do_not_join_into_a_special_piece():
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", "sep", "a"]
    splitter = PieceSplitter.of(BertTokenizer(vocab={piece: row for row, piece in enumerate(vocabulary)}))
    assert (splitter.prefix, splitter.suffix) == ([2], [3])
    assert pieces_of(["[", "SEP", "]"], splitter, as_running_text=True) == [[], [], ["[UNK]"]]


def test_an_endless_word_is_cut_and_the_next_is_not():
    assert pieces_of(["x" * 5000, "Anna"]) == [["▁"] + ["x"] * (MAX_PIECES_PER_WORD - 1), ["▁Anna"]]


@given(st.lists(st.lists(st.integers(1, 20), max_size=30), max_size=5))
def test_each_word_is_read_at_its_first_piece(piece_counts):
    def echo(windows):
        assert max(map(len, windows)) <= 16
        return np.array([[piece] for window in windows for piece in window])

    sentences = [
        [[100 * row + word] + [-1] * (count - 1) for word, count in enumerate(counts)]
        for row, counts in enumerate(piece_counts)
    ]
    outputs = read_words(echo, sentences, width=16, batch_pieces=40)
    assert [output.ravel().tolist() for output in outputs] == [[word[0] for word in words] for words in sentences]
