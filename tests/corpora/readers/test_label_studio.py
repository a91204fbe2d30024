import json

import pytest

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError

TEXT = "Ewa\nLis zna Brno"
EWA = {"start": 0, "end": 7, "text": "Ewa\\nLis", "labels": ["PER"]}
BRNO = {"start": 12, "end": 16, "text": "Brno", "labels": ["LOC"]}


def annotation(*values, **fields):
    return {"result": [{"type": "labels", "value": value} for value in values]} | fields


def read(folder, tasks, **options):
    return opened(write(folder, {"a.json": json.dumps(tasks)}) / "a.json", **options)


def test_an_export_gives_what_people_annotated_and_counts_the_rest(tmp_path):
    data = {"text": TEXT, "lang": "pl"}
    tasks = [
        {"data": data, "annotations": [annotation(EWA, was_cancelled=True), annotation(BRNO, {"choices": ["ok"]})]},
        {"data": data, "annotations": [annotation(), annotation(EWA, ground_truth=True)]},
        {"data": data, "annotations": [], "predictions": [annotation(EWA)]},
        {"data": {"body": "Nic tu"}, "annotations": [annotation()]},
    ]
    corpus = read(tmp_path, tasks)
    assert pairs(corpus) == ["Ewa", "Lis zna Brno/B-LOC", "Ewa/B-PER Lis/I-PER zna Brno", "Nic tu"]
    assert [(row.doc_id[-1], row.lang) for row in corpus.split("all")] == [("1", "pl")] * 2 + [
        ("2", "pl"),
        ("4", "und"),
    ]
    assert corpus.notes.lines() == [
        "1 × relation, choice or note, left out (a.json:1)",
        "1 × further annotation of one task, left out (a.json:2)",
        "1 × task that nobody has annotated, left out (a.json:3)",
    ]


def test_json_min_has_a_record_for_each_annotation_and_no_key_for_no_spans(tmp_path):
    tasks = [
        {"id": 1, "text": TEXT, "names": [EWA, BRNO], "annotator": 1, "annotation_id": 1},
        {"id": 1, "text": TEXT, "names": [EWA], "annotator": 2, "annotation_id": 2},
        {"id": 2, "text": "Nic tu", "annotator": 1, "annotation_id": 3},
        {"id": 3, "text": "Brno", "annotator": None, "annotation_id": None},
    ]
    corpus = read(tmp_path, tasks)
    assert pairs(corpus) == ["Ewa/B-PER Lis/I-PER zna Brno/B-LOC", "Nic tu"]
    assert list(corpus.notes.places.values()) == [["a.json:2"], ["a.json:4"]]


def test_the_text_is_named_where_the_data_has_several(tmp_path):
    tasks = [{"data": {"title": "Hej", "body": TEXT}, "annotations": [annotation(EWA)]}]
    with pytest.raises(UserError, match=r"title, body.*--token-column"):
        read(tmp_path, tasks)
    assert pairs(read(tmp_path, tasks, token_column="body")) == ["Ewa/B-PER Lis/I-PER zna Brno"]


def test_a_broken_task_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.json:1: not a task"):
        read(tmp_path, [{"data": {"text": TEXT}, "annotations": [7]}])
