from collections import Counter

import pytest

from xlmr_transfer import UserError, load_corpus
from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.loading import open_corpus
from xlmr_transfer.corpora.names import CorpusName

# PER, LOC and ORG in the embedding paper's Table 1.
TABLE_1 = {
    "bg": (321, 974, 87),
    "cs": (377, 530, 195),
    "pl": (414, 716, 195),
    "ru": (373, 552, 292),
    "sl": (360, 690, 104),
    "uk": (298, 948, 138),
    "be": (479, 821, 125),
}
# The entities that open with a stray tag, and the rows that are reported.
STRAYS = {
    "bg": ({"ORG": 2}, [1721, 11529]),
    "cs": ({"PER": 1}, [698]),
    "sl": ({"ORG": 1}, [11956]),
    "uk": ({}, [1625, 1634]),
    "be": ({}, [6342]),
}


def entity_counts(sentences):
    return Counter(span.type for sentence in sentences for span in sentence.spans)


@pytest.mark.parametrize("lang", TABLE_1)
def test_the_gold_set_has_the_papers_counts_but_for_its_reported_strays(real_data, lang):
    corpus = open_corpus(CorpusName("wikiner-gold", lang))
    extra, rows = STRAYS.get(lang, ({}, []))
    published = Counter(dict(zip(("PER", "LOC", "ORG"), TABLE_1[lang], strict=True)))
    assert entity_counts(corpus.splits["test"]) == published + Counter(extra)
    assert [place for places in corpus.notes.places.values() for place in places] == [
        f"gold_{lang}.xlsx:{row}" for row in rows
    ]


def test_every_slavicner_mention_is_read(real_data):
    kept = nested = 0
    for lang in CATALOG["slavicner"].languages:
        corpus = open_corpus(CorpusName("slavicner", lang))
        sentences = [sentence for split in corpus.splits.values() for sentence in split]
        kept += entity_counts(sentences).total()
        nested += sum(map(len, corpus.notes.places.values()))
        assert all(row.tokens == [row.text[start:end] for start, end in row.offsets] for row in sentences)
    assert (kept + nested, nested) == (152_823, 6)


def test_slavicner_is_split_by_topic_or_as_its_authors_split_it(real_data):
    corpus = load_corpus("slavicner:uk")
    topics = {split: {doc_id.split("/")[0] for doc_id in rows["doc_id"]} for split, rows in corpus.items()}
    assert topics == {
        "train": {"asia_bibi", "brexit"},
        "validation": {"covid-19"},
        "test": {"nord_stream", "ryanair"},
        "us_election_2020": {"us_election_2020"},
    }
    own = load_corpus("slavicner-topic-out:uk")
    assert list(own["test"]["tokens"]) and set(own["test"]["doc_id"]) == set(corpus["us_election_2020"]["doc_id"])
    assert sum(load_corpus("slavicner-cross-topic:uk").num_rows.values()) == sum(corpus.num_rows.values())


@pytest.mark.parametrize("lang", ["pl", "ru", "cs", "be"])
def test_the_starter_corpus_has_the_same_entities_in_every_language(lang):
    english, other = (open_corpus(CorpusName("starter", code)).splits for code in ("en", lang))
    assert {split: len(rows) for split, rows in other.items()} == {"train": 140, "validation": 30, "test": 30}
    for split, rows in other.items():
        assert [entity_counts([row]) for row in rows] == [entity_counts([row]) for row in english[split]]


def test_the_row_shape():
    rows = load_corpus("starter:pl")["test"]
    assert rows.column_names == ["id", "doc_id", "lang", "tokens", "ner_tags", "text", "offsets"]
    assert rows.features["ner_tags"].feature.names == ["O", "B-LOC", "I-LOC", "B-ORG", "I-ORG", "B-PER", "I-PER"]
    assert set(rows["lang"]) == {"pl"} and len(set(rows["id"])) == 30


@pytest.mark.parametrize(("name", "cure"), [("slavicner:xx", "bg, cs"), ("starter:pl@dev", "@validation")])
def test_a_wrong_name_lists_the_right_ones(name, cure):
    with pytest.raises(UserError, match=cure):
        load_corpus(name)
