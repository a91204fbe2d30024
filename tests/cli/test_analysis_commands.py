import json

import datasets
import pytest

from tests.lookup import lookup_network
from tests.reading import write


def test_inspect_shows_the_rows_of_the_table_which_opens_as_a_data_set(command, tiny_run, tmp_path):
    folder = tiny_run.folder / "wechsel"
    table = datasets.load_dataset("parquet", data_files=str(folder / "edits.parquet"), cache_dir=str(tmp_path))
    edits = {row["piece"]: row for row in table["train"]}
    pieces = json.loads(command("inspect", folder, "Москве", "1", "--json")[1])
    edited = [piece for piece in pieces if piece["weights"]]
    assert edited and all(piece == edits[piece["piece"]] | {"word": "Москве"} for piece in edited)
    output = command("inspect", folder, "Москве", "1")[1]
    assert f"{edited[0]['source_pieces'][0]} {edited[0]['weights'][0]:.2f}" in output and "not edited" in output


@pytest.fixture
def models(tmp_path):
    lookup_network().save(tmp_path / "full")
    lookup_network(names={"Anna": "B-PER", "Kraków": "B-PER", "Warszawa": "B-LOC"}).save(tmp_path / "weak")
    return [str(tmp_path / "full"), str(tmp_path / "weak")]


def test_errors_of_two_models_on_the_development_split(command, models, tmp_path):
    files = {
        "train": "Warszawa B-LOC\n",
        "dev": "Anna B-PER\nKowalska I-PER\ni O\nKraków B-LOC\n\nWarszawa B-LOC\n\nAnna B-PER\nKowalska O\n",
        "test": "Radom B-LOC\n",
    }
    corpus, (full, weak) = write(tmp_path / "corpus", files), models
    analysis = json.loads(command("errors", *models, corpus, "--json")[1])
    assert analysis["kinds"][weak]["LOC"] == {
        "correct": 1,
        "wrong boundary": 0,
        "wrong type": 1,
        "missed": 0,
        "spurious": 0,
    }
    assert analysis["slices"] == {"unseen names": {"support": 3, "found": {full: 2, weak: 1}}}
    assert [row["predicted"][weak] for row in analysis["only_right"][full]] == ["[Anna|PER] Kowalska i [Kraków|PER]"]
    assert "  right: [Anna|PER] Kowalska\n  wrong: [Anna Kowalska|PER]" in command("errors", *models, corpus)[1]
    assert "wrong: " not in command("errors", *models, corpus, "--examples", 0)[1]


def test_a_test_split_is_studied_only_by_name(command, models, tmp_path):
    corpus = write(tmp_path / "corpus", {"test.conll": "Warszawa B-LOC\n"})
    assert "@test" in command("errors", *models, corpus)[2]
    assert command("errors", *models, f"{corpus}@test")[0] == 0


def test_errors_of_one_model_are_set_against_the_gold_labels(command, models, tmp_path):
    corpus = write(tmp_path, {"a.conll": "Anna B-PER\ni O\nKraków B-LOC\n\nWarszawa B-LOC\n"}) / "a.conll"
    status, output, _ = command("errors", models[1], corpus)
    assert status == 0 and "that only" not in output
    assert output.endswith(
        "does not get right: 1\n\n  right: [Anna|PER] i [Kraków|LOC]\n  wrong: [Anna|PER] i [Kraków|PER]\n"
    )
