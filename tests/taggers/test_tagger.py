from unicodedata import normalize

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from tests.lookup import LABELS, NAMES, lookup_network
from xlmr_transfer.corpora.rows import Sentence, to_dataset
from xlmr_transfer.errors import UserError
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.taggers import tagger as tagger_module
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import Span


@pytest.fixture(scope="module")
def tagger():
    return Tagger(lookup_network())


def found(entities):
    return [(entity["start"], entity["end"], entity["type"], entity["text"]) for entity in entities]


@pytest.mark.parametrize("word", ["\u200b", "", "\u00a0", "\ufeff", "\u200d", "<pad>", "<s>"])
def test_an_odd_word_does_not_shift_later_tags(tagger, word):
    assert tagger.tag_words([["Anna", word, "Warszawa"]]) == [["B-PER", "O", "B-LOC"]]


@pytest.mark.parametrize(
    ("name", "type_"),
    [
        ("Алекса\u0301ндр", "PER"),
        ("War\u00adszawa", "LOC"),
        *((f"Кам{mark}янець", "LOC") for mark in "'’ʼ"),
        *((normalize("NFD", name), "LOC") for name in ("Kraków", "Могилёв")),
    ],
)
def test_odd_spellings_are_found_in_text_and_in_words_with_offsets_into_the_original(tagger, name, type_):
    assert found(tagger.tag(f"😀\u200b w «{name}».")) == [(6, 6 + len(name), type_, name)]
    assert tagger.tag_words([["w", "«", name, "»", "."]]) == [["O", "O", f"B-{type_}", "O", "O"]]


def test_an_entity_far_beyond_one_window_is_tagged_and_scored(tagger):
    sentence = Sentence(["i"] * 600 + ["Warszawa"], [Span(600, 601, "LOC")])
    tags = tagger.tag_corpus(to_dataset([sentence]))
    assert tags == [["O"] * 600 + ["B-LOC"]]
    assert entity_scores([sentence.tags], tags)["support"] == 1
    assert found(tagger.tag("i " * 600 + "Warszawa")) == [(1200, 1208, "LOC", "Warszawa")]


def test_no_name_is_cut_at_the_edge_of_a_window(tagger):
    assert [entity["text"] for entity in tagger.tag("Anna Kowalska Warszawa " * 99)] == [
        "Anna Kowalska",
        "Warszawa",
    ] * 99


def test_the_score_is_the_mean_probability_of_the_type(tagger):
    (rows,) = tagger.probabilities([["Anna", "Kowalska"]])
    np.testing.assert_allclose(rows.sum(axis=1), 1, rtol=1e-6)
    assert tagger.tag("Anna Kowalska")[0]["score"] == pytest.approx(rows[:, 3:].sum() / 2, abs=1e-4)


def test_empty_input_gives_empty_output(tagger):
    assert tagger.tag("") == tagger.tag(" \u200b\n") == tagger.tag_words([]) == []
    assert tagger.tag_words([[], ["Anna"], []]) == [[], ["B-PER"], []]


def test_text_in_place_of_words_is_refused(tagger):
    with pytest.raises(TypeError, match="list of words"):
        tagger.tag_words(["Anna", "Kowalska"])


def test_a_stream_gives_whole_texts_in_order_without_reading_to_its_end(tagger, monkeypatch):
    monkeypatch.setattr(tagger_module, "_READ_AHEAD", 5)
    texts = ["Anna", "", "To Kraków. To Warszawa. To Anna. To Kraków.", "nic", "Warszawa"]
    source = iter(texts)
    assert next(tagger.tag_stream(source))[0] == "Anna"
    assert list(source) == texts[3:]
    streamed = [(text, [entity["text"] for entity in entities]) for text, entities in tagger.tag_stream(texts)]
    names = [["Anna"], [], ["Kraków", "Warszawa", "Anna", "Kraków"], [], ["Warszawa"]]
    assert streamed == list(zip(texts, names, strict=True))


def test_equal_texts_stay_apart_and_no_texts_give_nothing(tagger):
    assert [found(entities) for _, entities in tagger.tag_stream(["Anna"] * 2)] == [[(0, 4, "PER", "Anna")]] * 2
    assert list(tagger.tag_stream([])) == []


def test_a_long_text_gives_its_first_entity_before_the_rest_is_read(tagger, monkeypatch):
    monkeypatch.setattr(tagger_module, "_READ_AHEAD", 6)
    read, split = [], tagger.backend.split
    monkeypatch.setattr(tagger.backend, "split", lambda sentences: read.extend(sentences) or split(sentences))
    _, entities = next(tagger.tag_lazily(["To Anna. " * 50]))
    assert (next(entities)["start"], len(read)) == (3, 2)
    assert [entity["start"] for entity in entities] == list(range(12, 450, 9))


def test_tokens_cut_at_gold_boundaries_do_not_help_the_model(tagger):
    tokens, offsets = ["Anna", "Tarnów", "-", "Kraków"], [(0, 4), (5, 11), (11, 12), (12, 18)]
    with_text = Sentence(tokens, [Span(3, 4, "LOC")], text="Anna Tarnów-Kraków", offsets=offsets)
    rows = to_dataset([with_text, Sentence(tokens, [])])
    assert tagger.tag_corpus(rows) == [["B-PER", "O", "O", "O"], ["B-PER", "O", "O", "B-LOC"]]


@pytest.mark.parametrize(
    ("labels", "changes"),
    [
        (LABELS[::-1], {}),
        (["LOC", "O", "PER"], {name: tag[2:] for name, tag in NAMES.items()}),
        (["O", "S-LOC", "B-LOC", "B-PER", "E-PER"], {"Kowalska": "E-PER", "Kraków": "S-LOC"}),
    ],
)
def test_a_checkpoint_with_other_labels_tags_in_iob2(labels, changes, tmp_path):
    lookup_network(labels, NAMES | changes).save(tmp_path)
    tags = Tagger.from_pretrained(tmp_path).tag_words([["Anna", "Kowalska", "i", "Kraków"]])
    assert tags == [["B-PER", "I-PER", "O", "B-LOC"]]


def test_what_is_saved_tokenizes_and_tags_the_same(tagger, tmp_path):
    text = "Anna  Kowalska w «Kraków».\u00a0Warszawa <pad>"
    tagger.save_pretrained(tmp_path)
    assert AutoTokenizer.from_pretrained(tmp_path)(text).input_ids == tagger.backend.tokenizer(text).input_ids
    assert Tagger.from_pretrained(tmp_path, precision="float32").tag(text) == tagger.tag(text) != []


def test_an_encoder_with_no_head_is_refused(tiny_encoder):
    with pytest.raises(UserError, match="is no trained tagger"):
        Tagger.from_pretrained(tiny_encoder)


def test_a_new_head_depends_on_its_seed(tiny_encoder):
    first, again, other = (
        EncoderNetwork.with_head(tiny_encoder, LABELS, seed).model.classifier.weight for seed in (0, 0, 1)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert EncoderNetwork.with_head(tiny_encoder, LABELS[:3], seed=0)([[4, 5]]).shape == (2, 3)


def test_a_lone_quotation_mark_is_no_entity_and_no_part_of_one():
    tagger = Tagger(lookup_network(names={"": "B-LOC", "Anna": "I-LOC"}))
    words = ["«", "Anna", "»"]  # each mark opens with a bare `▁`, which this model takes for a place
    assert tagger.probabilities([words])[0].argmax(axis=1).tolist() == [1, 2, 1]
    assert tagger.tag_words([words]) == tagger.tag_corpus(to_dataset([Sentence(words, [])])) == [["O", "B-LOC", "O"]]
    assert found(tagger.tag("«Anna»")) == [(1, 5, "LOC", "Anna")]
