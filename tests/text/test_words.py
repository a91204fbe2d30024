from itertools import pairwise
from unicodedata import normalize

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.words import join_words, letters_only, plain_spelling, spaces_before, split_words

AWKWARD = [*" \n\r.!«»'’-aЯs1\u0301\u00ad\u200b\u200d\u00a0\u0085\u2028", ". Ж", "http://"]
texts = st.lists(st.characters() | st.sampled_from(AWKWARD), max_size=60).map("".join)

# Each sentence with `|` where words meet without a space.
SENTENCES = {
    "bg": ["Живея в гр|. Пловдив|, а работя в г|. София|.", "Проф|. Иванова чете „|Под игото|“|.", "Къде ѝ е|?"],
    "cs": ["Ing|. Dvořák přijel 28|. října do Frýdku-Místku|.", "Karel IV|. Lucemburský tu nebyl|!", "Stojí 1,5 Kč|."],
    "pl": ["Mieszkam przy ul|. Długa 5 w Bielsku-Białej|.", "Czy dr|. Nowak czyta Onet.pl|?", "„|Tak|”|, o 12:30|."],
    "ru": ["А|. Н|. Самохвалов жил в г|. Бежецке|.", "Он сказал|: «|Еду в Ростов-на-Дону|!|»", "— Зачем|?"],
    "sl": ["Ga|. Novak živi v Škofji Loki|.", "Dr|. Žižek pravi|: »|Pridem jutri|.|«", "Čakamo|..."],
    "uk": ["Кам'янець-Подільський стоїть на р|. Смотрич|.", "Театр ім|. І|. Франка зачинено|.", "Ґанок сім’ї|."],
    "be": ["Я жыву на вул|. Кірава ў г|. Магілёў|.", "Дзе сям’я Я|. Купалы|?|!", "У Вязынцы|."],
}


def words_of(text):
    return [text[start:end] for start, end in split_words(text)]


def sentences_of(text):
    return [[text[start:end] for start, end in sentence] for sentence in split_sentences(text)]


@pytest.mark.parametrize("lang", SENTENCES)
def test_words_and_sentences_of_each_language(lang):
    text = " ".join(SENTENCES[lang]).replace("|", "")
    assert sentences_of(text) == [sentence.replace("|", " ").split() for sentence in SENTENCES[lang]]


@given(texts)
def test_words_are_in_order_and_leave_out_nothing_visible(text):
    edges = [0, *(edge for word in split_words(text) for edge in word), len(text)]
    assert edges == sorted(edges)
    parts = [text[start:end] for start, end in pairwise(edges)]
    assert all(regex.fullmatch(r"[\s\p{Cf}\p{Cc}]*", gap) for gap in parts[::2])
    assert all(regex.fullmatch(r"\S+", word) for word in parts[1::2])


@given(texts)
def test_sentences_hold_every_word_once_and_no_line_end(text):
    sentences = list(split_sentences(text))
    assert [word for sentence in sentences for word in sentence] == list(split_words(text))
    assert not any({"\n", "\r"} & set(text[sentence[0][0] : sentence[-1][1]]) for sentence in sentences)


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("Алекса\u0301ндр", "Александр"),
        ("War\u00adszawa", "Warszawa"),
        *((f"Кам{mark}янець", "Кам'янець") for mark in "'’ʼ"),
        *((normalize("NFD", word), word) for word in ("Kraków", "Магілёў", "Ѓорѓи", "ѝ")),
        ("Bielsko\u2011Biała", "Bielsko-Biała"),
    ],
)
def test_an_odd_spelling_is_one_word_and_reads_as_the_plain_one(word, plain):
    assert words_of(f"({word}).") == ["(", word, ")", "."]
    assert plain_spelling(word) == plain


def test_the_possessive_is_a_word_but_links_stay_whole():
    assert words_of("O'Neil's AT&T, https://example.org/a.") == [
        "O'Neil",
        "'s",
        "AT&T",
        ",",
        "https://example.org/a",
        ".",
    ]


@pytest.mark.parametrize("text", ["w «Газпроме».", 'Mówi: "tak" (i „nie”), 5%!', "Řekl „ano“ a šel."])
def test_running_text_is_rebuilt_from_its_words(text):
    words = words_of(text)
    assert join_words(words, spaces_before(words)) == (text, list(split_words(text)))


def test_copies_of_a_sentence_share_their_letters():
    assert letters_only(["Сімʼя", ",", normalize("NFD", "ЇЇ")]) == letters_only(["сім'я її."]) == "сімяїї"


def test_text_with_no_stops_is_broken_outside_its_names():
    text = "Anna Kowalska zna go " * 3000
    sentences = [[text[start:end] for start, end in offsets] for offsets in split_sentences(text)]
    assert sum(map(len, sentences)) == 12_000 and max(map(len, sentences)) < 2010
    assert {sentence[0] for sentence in sentences[1:]} == {"go"}
    assert max(map(len, split_sentences("A " * 9000))) == 4000
