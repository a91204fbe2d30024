import json

import pytest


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
