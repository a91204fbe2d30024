import json
from xml.etree import ElementTree

import pytest

from tests.reading import opened, pairs, write
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.writers import TEXT_FORMATS, LabelledText, write_texts

EWA = {"start": 2, "end": 5, "type": "PER", "text": "Ewa", "score": 0.75}
RECORD = {"n": 7, "body": "🎉 Ewa śpi", "label": "news"}
ITEM = LabelledText(RECORD["body"], [EWA], RECORD, "body")


def written(format_, *items):
    return "".join(write_texts(items, format_, Notes()))


def test_json_lines_keep_the_record_as_it_came():
    missing = LabelledText("", [], {"body": None, "entities": 1}, "body")
    first, second = map(json.loads, written("jsonl", ITEM, missing).splitlines())
    assert list(first.items()) == [*RECORD.items(), ("entities", [EWA])]
    assert second == {"body": None, "source_entities": 1, "entities": []}


def test_doccano_gets_offsets_in_utf_16():
    assert json.loads(written("doccano", ITEM, LabelledText("", []))) == {
        "text": "🎉 Ewa śpi",
        "label": [[3, 6, "PER"]],
        "offsets_count": "utf-16",
        "n": 7,
        "source_label": "news",
    }


def test_label_studio_gets_predictions_in_code_points():
    (task,) = json.loads(written("label-studio", ITEM))
    assert task["data"] == {"text": "🎉 Ewa śpi", "n": 7, "source_label": "news"}
    ((region,),) = (prediction["result"] for prediction in task["predictions"])
    assert region["value"] == {"start": 2, "end": 5, "text": "Ewa", "labels": ["PER"]}
    assert region["score"] == task["predictions"][0]["score"] == 0.75
    assert json.loads(written("label-studio")) == []


def test_conll_marks_where_a_document_begins():
    items = [LabelledText("Tak", [], {"doc_id": name}) for name in "aab"]
    assert written("conll", *items).split()[::2] == ["-DOCSTART-", "Tak", "Tak", "-DOCSTART-", "Tak"]


@pytest.mark.parametrize("format_", TEXT_FORMATS)
def test_a_text_is_written_before_the_next_is_read(format_):
    parts = []

    def texts():
        yield ITEM._replace(entities=iter([EWA]))
        assert "PER" in "".join(parts)
        yield LabelledText("Koniec", [])

    for part in write_texts(texts(), format_, Notes()):
        parts.append(part)
    assert "Koniec" in "".join(parts)


@pytest.mark.parametrize("format_", ["doccano", "label-studio"])
def test_a_converted_corpus_keeps_its_entities_languages_and_splits(command, tmp_path, format_):
    assert command("convert", "starter:pl,ru", "--to", format_, "-o", tmp_path / "a.json")[0] == 0

    def mentions(corpus):
        return {
            split: [(row.lang, row.mention(span), span.type) for row in rows for span in row.spans]
            for split, rows in corpus.splits.items()
        }

    assert mentions(opened(f"{tmp_path / 'a.json'}:ru")) == mentions(opened("starter:ru"))


def test_the_labelling_configuration_matches_the_tasks_and_replaces_no_other(command, tmp_path):
    source = write(tmp_path, {"a.conll": "Ewa B-R&D\nśpi O\n. O\n"}) / "a.conll"
    convert = ("convert", source, "--to", "label-studio", "-o", tmp_path / "tasks.json")
    command(*convert)
    view = ElementTree.parse(tmp_path / "tasks.labelling.xml")
    (region,) = json.loads((tmp_path / "tasks.json").read_bytes())[0]["predictions"][0]["result"]
    assert view.find("Labels").attrib == {"name": region["from_name"], "toName": region["to_name"]}
    assert view.find("Text").attrib == {"name": region["to_name"], "value": "$text"}
    assert [label.get("value") for label in view.iter("Label")] == region["value"]["labels"] == ["R&D"]
    assert pairs(opened(tmp_path / "tasks.json")) == pairs(opened(source))
    write(tmp_path, {"tasks.labelling.xml": "mine"})
    assert "<View>" in command(*convert)[2] and (tmp_path / "tasks.labelling.xml").read_text() == "mine"


def test_tagged_text_scores_against_gold_words_that_hold_a_variation_selector(command, tmp_path):
    tagged = written("jsonl", LabelledText("Porto\ufe0f śpi", [{"start": 0, "end": 5, "type": "LOC"}]))
    write(tmp_path, {"gold": "Porto\ufe0f B-LOC\nśpi O\n", "tagged": tagged})
    assert json.loads(command("score", tmp_path / "gold", tmp_path / "tagged", "--json")[1])["f1"] == 1
