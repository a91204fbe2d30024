from hypothesis import given
from hypothesis import strategies as st

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.rows import from_dataset, to_dataset
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.text.spans import Span


@given(st.lists(st.tuples(st.text("aŁя.-« \n", max_size=8), st.from_regex(r"[AЯ]([a. -]{0,5}a)?", fullmatch=True))))
def test_every_mention_comes_out_as_it_went_in_wherever_it_cuts(pieces):
    text, mentions = "", []
    for before, name in pieces:
        mentions.append(Span(len(text + before), len(text + before + name), "PER", name))
        text += before + name
    sentences = from_dataset(to_dataset(read_document(Document(text, mentions, "doc"), ReadOptions(), Notes())))
    found = [(row.mention(span), span.entity_id) for row in sentences for span in row.spans]
    assert found == [(name, name) for _, name in pieces]


def test_a_nested_mention_gives_way_and_is_counted():
    notes = Notes()
    document = Document("Bank Polski", [Span(5, 11, "LOC"), Span(0, 11, "ORG")], "doc", "a.tsv")
    (sentence,) = read_document(document, ReadOptions(), notes)
    assert sentence.tags == ["B-ORG", "I-ORG"]
    assert notes.lines() == ["1 × nested or overlapping span, left out for the outermost (a.tsv)"]


def test_dropping_a_type_changes_no_word_and_no_sentence():
    document = Document("Czytam Quo vadis? Domine-a", [Span(7, 24, "PRO")])
    (sentence,) = read_document(document, ReadOptions(types=["PER"]), Notes())
    assert (sentence.tokens, sentence.spans) == (["Czytam", "Quo", "vadis", "?", "Domine", "-a"], [])
