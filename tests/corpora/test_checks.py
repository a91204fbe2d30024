import time

import pytest

from xlmr_transfer.corpora import checks
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import to_spans


def sentences(*lines):
    """Each line is words, with `/TAG` after those that have one. Its place is its number."""
    rows = []
    for number, line in enumerate(lines, 1):
        words, _, tags = zip(*(word.partition("/") for word in line.split(" ")), strict=True)
        rows.append(Sentence(list(words), to_spans([tag or "O" for tag in tags]), place=str(number)))
    return rows


def test_counts():
    rows = sentences("Anna/B-PER Nowak/I-PER zna Ewę/B-PER", "Anna/B-PER zna Łódź/B-LOC", "Zna")
    rows[0].doc_id = rows[1].doc_id = "a"
    rows[2].doc_id = "b"
    assert checks.count(rows) == checks.Counts(2, 3, 8, 6, {"PER": 3, "LOC": 1})


def test_a_sentence_that_is_its_own_document_counts_as_none():
    assert checks.count([Sentence(["Tak"], [], doc_id="pl-0", id="pl-0")]).documents == 0


def test_invisible_characters_are_named_with_the_commonest_first():
    rows = sentences("a\x1b b\u00adc", "d\u00ade 1\u00a0000", "Ки́їв 👍")
    assert list(checks.invisible_characters(rows).items()) == [
        ("U+00AD SOFT HYPHEN", ["1", "2"]),
        ("U+001B CONTROL", ["1"]),
        ("U+00A0 NO-BREAK SPACE", ["2"]),
    ]


def test_invisible_characters_are_found_between_the_words_of_raw_text():
    row = Sentence(["a", "b"], [], id="x", text="a\t\u200b b", offsets=[(0, 1), (4, 5)])
    assert checks.invisible_characters([row]) == {"U+200B ZERO WIDTH SPACE": ["x"]}


def test_a_mention_with_two_types_or_none_is_a_conflict():
    rows = sentences(
        "w Nowej/B-LOC Hucie/I-LOC i Łodzi/B-LOC",
        "w Łodzi/B-ORG",
        "w Nowej Hucie",
        "w Nowej/B-ORG Hu\u00adcie/I-ORG",
        "w Nowej/B-ORG Hucie/I-ORG i Radomiu/B-LOC",
    )
    assert list(checks.conflicting_labels(rows).items()) == [
        ("Nowej Hucie", {"ORG": ["4", "5"], "LOC": ["1"], "O": ["3"]}),
        ("Łodzi", {"LOC": ["1"], "ORG": ["2"]}),
    ]


@pytest.mark.parametrize(
    "other",
    ["w Banku/B-ORG Polski/I-ORG", "Polski rząd", "język polski", "to de facto", "to Polskie"],
    ids=["inside a longer name", "opening a sentence", "in lower case", "a common word", "another word"],
)
def test_what_only_resembles_a_mention_is_no_conflict(other):
    assert checks.conflicting_labels(sentences("do Polski/B-LOC de/B-PER", other)) == {}


def test_quotes_inside_and_outside_spans():
    rows = sentences("w «/B-ORG Газеті/I-ORG »/I-ORG", "w « Газеті/B-ORG »", '" Anna/B-PER śpi "', 'Ewa/B-PER "')
    assert checks.quoted_mentions(rows) == ([("« Газеті »", "1")], [("Газеті", "2")])


def test_wiki_markup_is_no_quote():
    assert checks.quoted_mentions(sentences("'' Anna/B-PER ''", "''Ewa/B-PER ''")) == ([], [])


def test_sentences_are_shared_whatever_their_case_and_punctuation():
    parts = {
        "train": sentences("Ala ma kota .", "Ala ma kota", "1 2 3", "Ola ma psa"),
        "validation": sentences("Ela ma rybę", "1 2 3"),
        "test": sentences("Ola ma psa !", "ALA , ma kota"),
    }
    assert checks.shared_sentences(parts) == {("train", "test"): [("1", "2"), ("4", "1")]}


def test_a_long_repetitive_sentence_with_mentions_of_every_length_is_checked_quickly():
    mentions = [" ".join(["Aa/I-ORG"] * length) for length in range(1, 300)]
    rows = sentences(*mentions, " ".join(["Aa"] * 50_000))
    start = time.process_time()
    assert len(checks.conflicting_labels(rows)["Aa Aa"]["O"]) == 49_999
    assert time.process_time() - start < 10
