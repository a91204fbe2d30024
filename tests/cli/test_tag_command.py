import io
import json
from datetime import datetime
from decimal import Decimal

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.reading import opened, pairs, workbook, write

RECORDS = [
    {"id": "007", "body": 'Anna Kowalska, "Ania"; zna\r\n\r\nKraków. ', "author": "Anna"},
    {"id": "8", "body": "", "author": "Anna"},
    {"id": "NULL", "body": "Warszawa", "author": ""},
]
CSV = 'id,body,author\r\n007,"Anna Kowalska, ""Ania""; zna\r\n\r\nKraków. ",Anna\r\n8,,Anna\r\nNULL,Warszawa,\r\n'
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


@pytest.fixture
def tagged(command, lookup_model, tmp_path, monkeypatch):
    """The records that `tag` prints, each with the texts of its entities."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status, output, errors = command("tag", lookup_model, *arguments)
        assert status == 0, errors
        records = [json.loads(line, parse_constant=pytest.fail) for line in output.splitlines()]
        return [record | {"entities": [entity["text"] for entity in record["entities"]]} for record in records]

    return run


def test_tag_gives_one_object_for_each_line(command, lookup_model, tmp_path, monkeypatch):
    lines = ["Anna Kowalska zna Kraków.", "", "a\u2028b\x85 Warszawa"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(lines).encode("utf-16"))))
    status, output, _ = command("tag", lookup_model)
    objects = [json.loads(line) for line in output.splitlines()]
    assert status == 0 and [item["text"] for item in objects] == lines
    found = [[(entity["start"], entity["end"], entity["type"]) for entity in item["entities"]] for item in objects]
    assert found == [[(0, 13, "PER"), (18, 24, "LOC")], [], [(5, 13, "LOC")]]


def test_a_line_that_is_written_in_parts_is_one_valid_object(command, lookup_model, tmp_path):
    line = 'Anna "\\😀\t' + " " * 2**16 + "Kraków"
    (tmp_path / "text.txt").write_text(line, encoding="utf-8")
    tagged = json.loads(command("tag", lookup_model, tmp_path / "text.txt")[1])
    assert (tagged["text"], [entity["text"] for entity in tagged["entities"]]) == (line, ["Anna", "Kraków"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.txt", JSONL),
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.csv", CSV),
        ("a.txt", CSV),
        ("a.CSV", ("Export of May\r\n\r\n" + CSV + ",,\r\n  \r\n").encode("utf-16")),
        ("a.csv", CSV.replace(",", ";").replace("a; ", "a, ")),
        ("a.tsv", CSV.replace(",", "\t").replace("a\t ", "a, ")),
        ("a.parquet", parquet(RECORDS)),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_records_keep_their_fields_and_order_and_only_their_text_is_tagged(tagged, tmp_path, name, content):
    write(tmp_path, {name: content})
    records = tagged(name, "--text-column", "body")
    assert [record.pop("entities") for record in records] == [["Anna Kowalska", "Kraków"], [], ["Warszawa"]]
    assert [list(record.items()) for record in records] == [list(record.items()) for record in RECORDS]


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("a.xlsx", workbook({"news": [["Notes"], ["Text", "n"], ["Anna, 1", 2]]}), {"Text": "Anna, 1", "n": "2"}),
        ("a.csv", "text\rAnna, tak; nie\r", {"text": "Anna, tak; nie"}),
        ("a.csv", ",text,n,n,\n0,Anna,1,2,\n", {"column_1": "0", "text": "Anna", "n": "1", "n_4": "2"}),
        ("a.csv", f"text\nAnna{' ' * 200_000}\n", {"text": "Anna" + " " * 200_000}),
        ("a.tsv", 'n\ttext\n1\t"Tak" mówi Anna\n', {"n": "1", "text": '"Tak" mówi Anna'}),
        ("a.jsonl", '{"text": "Anna", "entities": [1]}', {"text": "Anna", "source_entities": [1]}),
        (
            "a.parquet",
            parquet([{"text": "Anna", "on": datetime(2020, 1, 2), "x": {"y": [float("nan")]}, "p": Decimal("1.10")}]),
            {"text": "Anna", "on": "2020-01-02T00:00:00", "x": {"y": [None]}, "p": "1.10"},
        ),
    ],
    ids=range(7),
)
def test_odd_tables_lose_nothing(tagged, tmp_path, name, content, fields):
    write(tmp_path, {name: content})
    assert tagged(name) == [fields | {"entities": ["Anna"]}]


def test_a_missing_text_has_no_entities(tagged, tmp_path):
    write(tmp_path, {"a.jsonl": '{"n": 1}\n{"text": null}\n{"text": NaN}\n{"text": 5}\n{"text": "Anna"}\n'})
    assert [(record["text"], record["entities"]) for record in tagged("a.jsonl")] == [
        *[(None, [])] * 3,
        (5, []),
        ("Anna", ["Anna"]),
    ]


def test_records_on_standard_input_are_not_raw_text(tagged, monkeypatch):
    for content in ('{"author": "Anna", "text": "Kraków"}\n', "author,text\nAnna,Kraków\n"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        assert tagged() == [{"author": "Anna", "text": "Kraków", "entities": ["Kraków"]}]


def test_named_files_are_read_by_lines_and_a_folder_by_documents(tagged, command, lookup_model, tmp_path):
    wrapped = "Wczoraj wieczorem przyjechała do nas Anna\r\nKowalska i została na noc.\r\n"
    files = {"a.txt": wrapped, "deep/b": "Kraków", "c.png": b"\x89PNG\0", "d": "<!DOCTYPE html>Anna", ".hidden": "Anna"}
    write(tmp_path / "in", files)
    assert tagged("in") == [
        {"file": "in/a.txt", "text": wrapped, "entities": ["Anna\r\nKowalska"]},
        {"file": "in/deep/b", "text": "Kraków", "entities": ["Kraków"]},
    ]
    assert "2 × file that is neither plain text nor" in command("tag", lookup_model, "in")[2]
    places = [(record["file"], record["line"]) for record in tagged("in/deep/b", "in/a.txt")]
    assert places == [("in/deep/b", 1), ("in/a.txt", 1), ("in/a.txt", 2)]
    assert tagged("in/a.txt", "--read-as", "documents") == tagged("in")[:1]
    assert tagged("in/d", "--read-as", "lines") == [{"text": "<!DOCTYPE html>Anna", "entities": ["Anna"]}]


def test_a_data_set_is_read_from_the_hub_or_from_disk(tagged, command, lookup_model, tmp_path, monkeypatch):
    rows = {split: datasets.Dataset.from_dict({"text": [text]}) for split, text in [("a", "Anna"), ("b", "Kraków")]}
    splits = datasets.DatasetDict(rows)
    monkeypatch.setattr("datasets.load_dataset", lambda *name, **_: {("owner/news", "pl"): splits}[name])
    splits.save_to_disk(tmp_path / "saved")
    assert tagged("owner/news:pl@b") == tagged("saved@b") == [{"text": "Kraków", "entities": ["Kraków"]}]
    assert "@a, @b" in command("tag", lookup_model, "owner/news:pl")[2]


def test_records_are_written_before_the_input_ends(command, lookup_model, tmp_path, monkeypatch):
    monkeypatch.setattr("xlmr_transfer.taggers.tagger._READ_AHEAD", 4)
    write(tmp_path, {"a.jsonl": '{"text": "Anna"}\n' * 10 + "{broken}\n"})
    status, output, errors = command("tag", lookup_model, tmp_path / "a.jsonl")
    assert status == 1 and "a.jsonl:11: not JSON" in errors and output.count("PER") >= 8


def test_entities_are_kept_by_type_and_score(tagged, command, lookup_model, tmp_path):
    write(tmp_path, {"a.txt": "Anna zna Kraków"})
    score = json.loads(command("tag", lookup_model, "a.txt")[1])["entities"][1]["score"]
    assert tagged("a.txt", "--types", "LOC", "--min-score", score)[0]["entities"] == ["Kraków"]
    assert tagged("a.txt", "--types", "LOC", "--min-score", score + 0.001)[0]["entities"] == []


@pytest.mark.parametrize(
    ("format_", "name"), [("conll", "o.conll"), ("doccano", "o.jsonl"), ("label-studio", "o.json")]
)
def test_what_is_written_for_a_tool_reads_back(tagged, tmp_path, format_, name):
    write(tmp_path, {"a.csv": "id,text\n1,😀 Anna Kowalska zna Kraków\n2,\n3,Nic\n"})
    tagged("a.csv", "--format", format_, "-o", name)
    assert pairs(opened(name)) == ["😀 Anna/B-PER Kowalska/I-PER zna Kraków/B-LOC", "Nic"]
    assert (tmp_path / "o.labelling.xml").exists() == (format_ == "label-studio")


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("a.jsonl", JSONL, [], "no column 'text', only 'id', 'body', 'author'"),
        ("a.txt", CSV, [], "no column 'text', only 'id', 'body', 'author'"),
        ("a.txt", "Anna zna Kraków", ["--text-column", "body"], "no column 'body'"),
        ("a.csv", 'id,text\n1,"Anna\n2,Kraków\n', [], "a.csv:2: a quote is not closed"),
        ("a.csv", "id,text\n1,Anna, Kraków\n", [], "a.csv:2: more cells than the header"),
        ("a.jsonl", '{"text": ["Anna"]}', [], "a.jsonl:1: text holds several values"),
        ("a.jsonl", '"Anna"', [], "a.jsonl:1: not an object"),
        ("a.parquet", "Anna", [], "not readable as Parquet"),
        ("a.xml", "<p>Anna</p>", [], "neither plain text nor"),
        ("a.txt", "Anna", ["missing.txt"], "no file or folder missing.txt"),
        ("a.txt", "Anna", ["-o", "./a.txt"], "is also an input"),
        ("a.txt", "Anna", ["--types", "GENE"], "no type GENE"),
        ("a.txt", "Anna", ["--min-score", "90"], "between 0 and 1"),
    ],
    ids=range(13),
)
def test_a_mistake_is_named_and_nothing_is_tagged(
    command, lookup_model, tmp_path, monkeypatch, name, content, flags, message
):
    monkeypatch.chdir(write(tmp_path, {name: content}))
    status, output, errors = command("tag", lookup_model, name, *flags)
    assert (status, output) == (1, "") and message in errors
    assert (tmp_path / name).read_bytes() == content.encode()
