import gc
import weakref

import numpy as np
import pytest
from scipy.stats import ortho_group

from tests.lookup import lookup_tokenizer
from xlmr_transfer import UserError
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.surgery.vocabulary import LanguageText
from xlmr_transfer.surgery.word_space import WordSpace

LATIN = [consonant + vowel for consonant in "bdkm" for vowel in "aeou"]
CYRILLIC = [consonant + vowel for consonant in "бдкм" for vowel in "аеоу"]
VECTORS = np.random.default_rng(0).normal(size=(16, 3))


def text_of(lang, *words):
    return LanguageText(lang, [words], PieceSplitter.of(lookup_tokenizer()))


def piece_vectors(table, *words):
    text = text_of("pl", *words)
    vectors = WordSpace(lambda _: table, None, {}).piece_vectors(text)
    return dict(zip(text.vocabulary.pieces, vectors.astype(float).round(5).tolist(), strict=True))


def test_a_piece_is_the_mean_of_its_words_by_rank_and_zero_if_it_has_none():
    table = StaticVectors(["xy", "xz", "warszawa"], np.array([[3, 0], [0, 3], [1, 1]]))
    # x has the weights 1 and 1/2; the table's `warszawa` stands for the name too.
    assert piece_vectors(table, "xy", "q", "Warszawa") == {"x": [2, 1], "y": [3, 0], "q": [0, 0], "▁Warszawa": [1, 1]}


def test_a_model_with_ngrams_reads_the_piece_itself():
    table = StaticVectors(["xy"], np.ones((1, 2)), lambda words: np.array([[len(word), 1] for word in words]))
    assert piece_vectors(table, "Anna", "q") == {"▁Anna": [4, 1], "q": [1, 1]}


@pytest.mark.parametrize("by_lexicon", [False, True])
def test_procrustes_undoes_a_rotation_even_for_words_outside_its_seed(by_lexicon):
    words = [f"слово{letter}" for letter in LATIN] if by_lexicon else [*CYRILLIC[:12], "ж", "жи", "жо", "жу"]
    lexicons = {"ru": {word: [other] for word, other in zip(words[:12], LATIN, strict=False)}} if by_lexicon else {}
    tables = {
        "pl": StaticVectors(LATIN, VECTORS),
        "ru": StaticVectors(words, VECTORS @ ortho_group.rvs(3, random_state=0)),
    }
    space = WordSpace(lambda text: tables[text.lang], text_of("pl"), lexicons)
    np.testing.assert_allclose(space.word_vectors(text_of("ru"), words[12:]), VECTORS[12:], atol=1e-5)


def test_one_language_is_in_memory_at_a_time():
    loaded = []

    def load(text):
        gc.collect()
        assert not any(table() for table in loaded)
        loaded.append(weakref.ref(table := StaticVectors(LATIN, VECTORS)))
        return table

    space = WordSpace(load, text_of("pl"), {})
    for lang in ("cs", "sl"):
        space.word_vectors(text_of(lang), ["ba"])
    assert len(loaded) == 3


@pytest.mark.parametrize(
    ("table", "message"),
    [(StaticVectors(["ж"], VECTORS[:1]), "only 0 pairs"), (StaticVectors(LATIN, VECTORS[:, :2]), "one size")],
)
def test_vectors_that_cannot_be_aligned_are_refused(table, message):
    space = WordSpace(lambda text: StaticVectors(LATIN, VECTORS) if text.lang == "pl" else table, text_of("pl"), {})
    with pytest.raises(UserError, match=message):
        space.word_vectors(text_of("ru"), ["ж"])
