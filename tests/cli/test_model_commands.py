import io
import json

import pytest

from tests.lookup import lookup_network


def test_tag_gives_one_object_for_each_line(command, tmp_path, monkeypatch):
    lookup_network().save(tmp_path)
    lines = ["Anna Kowalska zna Kraków.", "", "a\u2028b\x85 Warszawa"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(lines).encode("utf-16"))))
    status, output, _ = command("tag", tmp_path)
    objects = [json.loads(line) for line in output.splitlines()]
    assert status == 0 and [item["text"] for item in objects] == lines
    found = [[(entity["start"], entity["end"], entity["type"]) for entity in item["entities"]] for item in objects]
    assert found == [[(0, 13, "PER"), (18, 24, "LOC")], [], [(5, 13, "LOC")]]


def test_a_line_that_is_written_in_parts_is_one_valid_object(command, tmp_path):
    lookup_network().save(tmp_path)
    line = 'Anna "\\😀\t' + " " * 2**16 + "Kraków"
    (tmp_path / "text.txt").write_text(line, encoding="utf-8")
    tagged = json.loads(command("tag", tmp_path, tmp_path / "text.txt")[1])
    assert (tagged["text"], [entity["text"] for entity in tagged["entities"]]) == (line, ["Anna", "Kraków"])


def test_evaluate_gives_the_score_of_the_run(command, tiny_run):
    scores = json.loads(command("evaluate", tiny_run.best, "starter:ru", "--json")[1])
    reported = tiny_run.results.tests["starter"]["ru"][tiny_run.results.best]
    assert (scores["f1"], scores["support"]) == (reported["f1"], 57)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "{model}", "{folder}/missing.txt"], "missing.txt"),
        (["tag", "{model}", "{folder}/legacy.txt"], "legacy.txt:2: not utf-8 text. Name its code page, as in --enc"),
        (["tag", "{folder}", "{folder}/legacy.txt"], "cannot open the model"),
        (["tag", "{encoder}", "{folder}/legacy.txt"], "no trained tagger"),
        (["evaluate", "{model}", "starter:pl", "--types", "GENE"], "none is scored"),
        (["train", "--donor", "starter:pl"], "unrecognized arguments: --donor"),
    ],
)
def test_a_mistake_ends_in_one_line(command, tiny_run, tiny_encoder, tmp_path, arguments, message):
    (tmp_path / "legacy.txt").write_bytes("Anna\nŁódź\n".encode("cp1250"))
    places = {"model": tiny_run.best, "folder": tmp_path, "encoder": tiny_encoder}
    status, _, errors = command(*(argument.format(**places) for argument in arguments))
    (line,) = (line for line in errors.splitlines() if " × " not in line)  # less the account of what was read
    assert status == 1 and message in line
