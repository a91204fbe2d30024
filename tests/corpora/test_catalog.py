from collections import Counter
from pathlib import Path

import pytest
from huggingface_hub import DatasetCard

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError, load_corpus
from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.loading import open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.rows import count_words

CARDS = Path(__file__).parents[2] / "data_cards"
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
# Sentences, words and entities of a split, counted in the files with awk.
COLUMN_FILES = {
    "uner:ru": {"test": (1000, 19355, {"PER": 414, "LOC": 346, "ORG": 276})},
    "uner:en": {"test": (1000, 21176, {"PER": 414, "LOC": 426, "ORG": 235})},
    "uner:de": {"test": (1000, 21331, {"PER": 418, "LOC": 429, "ORG": 192})},
    "uner:pt": {"test": (1000, 23407, {"PER": 413, "LOC": 488, "ORG": 198})},
    "uner-swedish:sv": {"test": (1000, 19076, {"PER": 425, "LOC": 442, "ORG": 162})},
    "uner-ewt:en": {
        "validation": (2001, 25149, {"PER": 343, "LOC": 399, "ORG": 224}),
        "test": (2077, 25097, {"PER": 449, "LOC": 317, "ORG": 322}),
    },
    "uner-ddt:da": {
        "train": (4383, 80378, {"PER": 1237, "LOC": 882, "ORG": 909}),
        "validation": (564, 10332, {"PER": 166, "LOC": 107, "ORG": 106}),
        "test": (565, 10023, {"PER": 185, "LOC": 90, "ORG": 172}),
    },
    "wikineural:pl": {
        "validation": (13520, 214757, {"PER": 6391, "LOC": 10719, "ORG": 2685, "MISC": 2268}),
        "test": (13585, 210648, {"PER": 5972, "LOC": 11488, "ORG": 2421, "MISC": 2132}),
    },
    "wikiann:uk": {"validation": (10000, 79498, {"PER": 3884, "LOC": 5819, "ORG": 3825})},
    "wikigold:en": {"all": (1696, 39007, {"PER": 934, "LOC": 1014, "ORG": 898, "MISC": 712})},
    "europeana:fr": {"all": (1, 205916, {"PER": 4271, "LOC": 4226, "ORG": 1339})},
    "europarl-ner:de": {"test": (799, 20187, {"PER": 86, "LOC": 91, "ORG": 325, "MISC": 191})},
    "europarl-ner:en": {"test": (799, 22320, {"PER": 84, "LOC": 100, "ORG": 338, "MISC": 180})},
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


@pytest.mark.parametrize("name", COLUMN_FILES)
def test_every_word_and_entity_of_a_column_file_is_read(real_data, name):
    splits = open_corpus(CorpusName.parse(name)).splits
    counts = {split: (len(rows), count_words(rows), entity_counts(rows)) for split, rows in splits.items()}
    assert counts == COLUMN_FILES[name]


def test_germeval_is_read_from_its_outer_column(real_data):
    splits = open_corpus(CorpusName("germeval2014", "de")).splits
    assert {split: len(rows) for split, rows in splits.items()} == {"validation": 2200, "test": 5100}
    plain_derived_and_part = {
        "PER": (1639, 11, 44),
        "LOC": (1706, 561, 109),
        "ORG": (1150, 8, 172),
        "OTH": (697, 39, 42),
    }
    assert entity_counts(splits["test"]) == {
        type_ + suffix: count
        for type_, counts in plain_derived_and_part.items()
        for suffix, count in zip(("", "deriv", "part"), counts, strict=True)
    }


def test_english_wikiann_has_three_splits_and_loses_its_prefix(real_data):
    splits = open_corpus(CorpusName("wikiann", "en")).splits
    assert {split: len(rows) for split, rows in splits.items()} == {"train": 20000, "validation": 10000, "test": 10000}
    assert entity_counts(splits["test"]) == {"PER": 4556, "LOC": 4657, "ORG": 4745}
    assert not any(row.tokens[0].startswith("en:") for row in splits["test"])


# The occurrences of the listed mentions, counted with a separate regular expression for each document.
@pytest.mark.parametrize(
    ("name", "split", "documents", "entities"),
    [
        ("bsnlp-2017:ru", "test", {"trump": 26, "ec": 24}, {"PER": 302, "LOC": 310, "ORG": 537, "MISC": 105}),
        ("bsnlp-2019:cs", "all", {"asia_bibi": 89}, {"PER": 788, "LOC": 449, "ORG": 264, "PRO": 48, "EVT": 3}),
    ],
)
def test_bsnlp_mentions_are_found_in_every_document(real_data, name, split, documents, entities):
    sentences = open_corpus(CorpusName.parse(name)).splits[split]
    assert Counter(doc_id.split("/")[0] for doc_id in {row.doc_id for row in sentences}) == documents
    assert entity_counts(sentences) == entities


@pytest.mark.parametrize("name", CATALOG)
def test_every_entry_has_a_card_that_agrees_with_it(name):
    entry, card = CATALOG[name], DatasetCard.load(CARDS / f"{name}.md").data
    assert (card.license, tuple(card.language)) == (entry.licence, entry.languages)
    assert (card.annotations_creators == ["machine-generated"]) == entry.automatic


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


@pytest.mark.parametrize(("name", "cure"), [("slavicner:xx", "bg, cs"), ("starter:pl@held_out", "@validation")])
def test_a_wrong_name_lists_the_right_ones(name, cure):
    with pytest.raises(UserError, match=cure):
        load_corpus(name)


# PER, LOC and ORG, counted with grep as the tags that open them under the files' own names.
@pytest.mark.parametrize(
    ("name", "counts"), [("lang-uk", (4026, 2161, 3642)), ("cnec", (509, 431, 393)), ("ssj500k", (347, 254, 151))]
)
def test_a_corpus_with_its_own_names_for_types_gets_ours(real_data, name, counts):
    found = entity_counts(opened(name, types=["PER", "LOC", "ORG"]).splits["all"])
    assert found == dict(zip(("PER", "LOC", "ORG"), counts, strict=True))


def test_nerel_is_renamed_before_its_spans_are_dropped_and_flattened(tmp_path, monkeypatch):
    labels = "T1\tPROFESSION 0 9\tМэр Перми\nT2\tCITY 4 9\tПерми\n"
    write(tmp_path / "nerel/NEREL-v1.1/dev", {"1.txt": "Мэр Перми спит", "1.ann": labels})
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(tmp_path))
    assert pairs(opened("nerel@validation", map_types=["per-loc-org"])) == ["Мэр Перми/B-LOC спит"]
    assert pairs(opened("nerel")) == ["Мэр/B-PROFESSION Перми/I-PROFESSION спит"]
