import textwrap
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
    assert all(regex.fullmatch(r"[\s\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}]*", gap) for gap in parts[::2])
    assert all(regex.fullmatch(r"\S+", word) for word in parts[1::2])


@given(texts)
def test_sentences_hold_every_word_once_and_no_empty_line(text):
    sentences = list(split_sentences(text))
    assert [word for sentence in sentences for word in sentence] == list(split_words(text))
    assert not any(regex.search(r"\n\s*\n", text[sentence[0][0] : sentence[-1][1]]) for sentence in sentences)


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("Алекса\u0301ндр", "Александр"),
        ("War\u00adszawa", "Warszawa"),
        *((f"Кам{mark}янець", "Кам'янець") for mark in "'’ʼ‘`´＇"),
        ("Por\ufe0fto", "Porto"),
        *((normalize("NFD", word), word) for word in ("Kraków", "Магілёў", "Ѓорѓи", "ѝ")),
        ("Bielsko\u2011Biała", "Bielsko-Biała"),
    ],
)
def test_an_odd_spelling_is_one_word_and_reads_as_the_plain_one(word, plain):
    assert words_of(f"({word}).") == ["(", word, ")", "."]
    assert plain_spelling(word) == plain


def test_a_prefix_is_split_from_a_name_but_a_double_name_is_not():
    assert words_of("u-Ayanda экс-Президент") == ["u", "-", "Ayanda", "экс", "-", "Президент"]
    assert words_of(text := "Ростов-на-Дону T-Mobile e-mail") == text.split()


def test_a_variation_selector_stays_with_its_symbol_and_out_of_a_name():
    assert words_of("❤\ufe0fPorto\ufe0f \ufe0fFaro") == ["❤\ufe0f", "Porto", "Faro"]


@pytest.mark.parametrize(
    "word", ["Ewa.Lis@Firma.PL", "e.lis+news@mail.uni-wien.ac.at", "E@x.io", "e-Lis@x.io", "Paral·lel"]
)
def test_an_address_is_one_word(word):
    assert words_of(f"<{word}>, {word}. Tak") == ["<", word, ">", ",", word, ".", "Tak"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["ሰላም ነው። ", "ደህና ነኝ፡፡ ", "አዎ።", "ና"],
        ["Նա եկավ։ ", "Ես գնացի։"],
        ["وہ آیا۔ ", "میں گیا۔"],
        ["ის მოვიდა. ", "მე წავედი."],
        ["他说：「好。」", "我走了。"],
    ],
)
def test_each_script_has_its_own_stops(sentences):
    assert sentences_of("".join(sentences)) == list(map(words_of, sentences))


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
@pytest.mark.parametrize("width", range(36, 100, 7))
def test_a_wrapped_paragraph_splits_as_it_does_on_one_line(width, line_end):
    paragraph = (
        "Late on Friday the board of the Royal Danish Theatre met with Karen Blixen Holm in the old house at "
        "Kongens Nytorv, and dr. Jens Peter Larsen took the minutes. Nobody from the city of New York came to it."
    )
    assert sentences_of(line_end.join(textwrap.wrap(paragraph, width))) == sentences_of(paragraph)


@pytest.mark.parametrize(
    "lines",
    [
        ["Some news from Aarhus", "Karen Holm opened the new bridge over the river on Friday."],
        ["The Year In Review At Aarhus Harbour", "Karen Holm opened a bridge on Friday."],
        ["# The year in review at Aarhus", "Karen Holm opened a bridge."],
        ["- a letter from Karen Holm", "- a call from Jens Larsen", "Aarhus got no answer."],
        ["The guests of the city of Aarhus", "• Karen Holm, who came late."],
        ["https://example.org/news/a-new-bridge", "Karen Holm opened it on Friday."],
        ["Karen Holm", "Jens Larsen", "Ole Berg."],
        ["Karen Holm opens a bridge in Aarhus", "Jens Larsen wins a race in Odense"],
        ["Karen Holm opened a bridge in Aarhus.", "100 people came to see it."],
    ],
)
def test_a_heading_an_item_or_a_stop_ends_a_sentence_with_its_line(lines):
    assert sentences_of("\n".join(lines)) == list(map(words_of, lines))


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
