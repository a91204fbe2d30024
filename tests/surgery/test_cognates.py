import numpy as np
import pytest
from transformers import XLMRobertaTokenizer

from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.surgery.cognates import cognate_edits, coverage, similar
from xlmr_transfer.surgery.vocabulary import LanguageText

PIECES = ["▁дом", "▁Дом", "▁ДОМ", "▁мост", "ы", "▁кот", "▁dom", "▁Dom", "▁DOM", "▁mo", "st", "▁kot", "▁,", "▁1"]
LEXICON = {"дом": ["dom", "kot"], "мост": ["most"], "мосты": ["most"], "кот": ["żbik"], "1": ["kot"]}


@pytest.fixture
def text():
    vocabulary = [(piece, -1.0) for piece in ["<s>", "<pad>", "</s>", "<unk>", *PIECES, "<mask>"]]
    sentences = [["Дом", "ДОМ", "дом", "дом", "дом", ",", "1"], ["мост", "мосты", "кот", "коты", "коты"]]
    return LanguageText("ru", sentences, PieceSplitter.of(XLMRobertaTokenizer(vocab=vocabulary)))


def table(edits):
    return {edit.piece: dict(zip(edit.source_pieces, edit.weights, strict=True)) for edit in edits}


def test_only_whole_words_are_replaced_each_by_its_best_cognate_in_its_own_case(text):
    assert table(cognate_edits(text, LEXICON)) == {
        "▁дом": {"▁dom": 1},
        "▁Дом": {"▁Dom": 1},
        "▁ДОМ": {"▁DOM": 1},
        "▁мост": {"▁mo": 0.5, "st": 0.5},
    }


def test_rare_words_and_rows_that_others_own_can_be_left_alone(text):
    assert list(table(cognate_edits(text, LEXICON, count_above=2))) == ["▁дом"]
    assert not cognate_edits(text, LEXICON, count_above=3)
    assert list(table(cognate_edits(text, LEXICON, untouchable=[4, 5, 6]))) == ["▁мост"]


def test_the_cosine_filter_compares_the_old_row_with_the_new(text):
    edit = cognate_edits(text, LEXICON)[-1]
    embeddings = np.zeros((20, 2))
    embeddings[[edit.row, *edit.source_rows]] = (1, 0), (8, 0), (0, 6)
    assert similar([edit], embeddings, 0.79) == [edit] and not similar([edit], embeddings, 0.81)


def test_coverage_counts_running_words_without_numbers_and_punctuation(text):
    assert coverage(text, LEXICON, cognate_edits(text, LEXICON)) == (8 / 10, 6 / 10)
