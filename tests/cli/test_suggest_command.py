import json

import pytest

from tests.reading import opened, pairs, write


@pytest.fixture
def suggest(command, lookup_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command("suggest", lookup_model, *arguments)


def test_sentences_come_pre_annotated_with_the_fields_of_their_record(suggest, tmp_path):
    body = "Pada deszcz. Anna Kowalska zna Kraków. Anna Kowalska zna Kraków!"
    write(tmp_path, {"a.jsonl": json.dumps({"id": 7, "body": body, "tokens": ["Pada"]})})
    _, output, errors = suggest("a.jsonl", "--text-column", "body", "--count", 5)
    records = {record["text"]: record for record in map(json.loads, output.splitlines())}
    assert records.keys() == {"Anna Kowalska zna Kraków.", "Pada deszcz."} and "only 2 sentences" in errors
    assert records["Pada deszcz."] == {"id": 7, "text": "Pada deszcz.", "entities": []}
    entities = records["Anna Kowalska zna Kraków."]["entities"]
    assert [(entity["start"], entity["end"], entity["type"]) for entity in entities] == [
        (0, 13, "PER"),
        (18, 24, "LOC"),
    ]


@pytest.mark.parametrize(("format_", "suffix"), [("conll", "conll"), ("doccano", "jsonl"), ("label-studio", "json")])
def test_a_second_round_avoids_the_first_and_never_replaces_it(suggest, tmp_path, format_, suffix):
    write(tmp_path, {"a.txt": "Anna zna Kraków.\nWarszawa leży nad rzeką.\n"})
    first, second, flags = f"1.{suffix}", f"2.{suffix}", ["a.txt", "--count", 1, "--format", format_]
    suggest(*flags, "-o", first)
    assert "may hold someone's corrections" in suggest(*flags, "-o", first)[2]
    suggest(*flags, "--labelled", first, "-o", second)
    both = sorted(pairs(opened(first)) + pairs(opened(second)))
    assert both == ["Anna/B-PER zna Kraków/B-LOC .", "Warszawa/B-LOC leży nad rzeką ."]
    status, _, errors = suggest(*flags, "--labelled", first, second)
    assert status == 1 and "no sentence that is not labelled already" in errors
