"""What a release saved opens, whole, in every later one."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.promises.stored import CORPORA, MODELS, rows, tagged
from xlmr_transfer import Tagger
from xlmr_transfer.scoring.results import Results

STORED = Path(__file__).with_name("version_1")
CONTENT = json.loads((STORED / "content.json").read_bytes())


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


@pytest.mark.parametrize("model", MODELS)
def test_a_model_tags_as_it_did_also_after_saving_it_again(model, tmp_path):
    near = 0.06 if model == "export" else 0.02  # int8 products differ between CPUs with and without VNNI
    expected = [
        [entity | {"score": pytest.approx(entity["score"], abs=near)} for entity in row] for row in CONTENT[model]
    ]
    Tagger.from_pretrained(STORED / model).save_pretrained(tmp_path)
    assert any(expected) and tagged(STORED / model) == tagged(tmp_path) == expected


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_corpus_has_the_rows_that_it_had(corpus):
    assert rows(STORED / corpus) == CONTENT[corpus]


@pytest.mark.parametrize("run", ["run", "projection"])
def test_results_keep_every_field(run):
    saved, results = (
        json.loads((STORED / run / "results.json").read_bytes()),
        Results.load(STORED / run / "results.json"),
    )
    assert {"format": 1} | {name: getattr(results, name) for name in saved.keys() - {"format"}} == saved


@pytest.mark.parametrize(
    ("run", "shown"), [("run", "rows set for ru"), ("projection", "links and votes"), ("study", "<td>starter</td>")]
)
def test_a_report_is_made_from_the_stored_details(command, stored, run, shown):
    assert command("report", stored / run)[0] == 0
    assert shown in (stored / run / "report.html").read_text()


def test_the_table_of_edits_is_read_whole(command):
    edits = pq.read_table(STORED / "run/wechsel/edits.parquet").to_pylist()
    edit = next(edit for edit in edits if len(edit["piece"]) == 4)
    (piece,) = json.loads(command("inspect", STORED / "run/wechsel", edit["piece"][1:], "--json")[1])
    assert edit.items() <= piece.items()


def test_a_run_knows_a_stored_model_for_one_of_other_settings(command, stored, tiny_encoder):
    flags = ["--donors", "starter:pl", "--model", tiny_encoder, "--donor-epochs", 1, "--output-dir", stored / "run"]
    assert "holds a model from other settings" in command("train", *flags)[2]
    assert command("train", *flags, "--overwrite")[0] == 0
    assert tagged(stored / "run/best") != CONTENT["run/best"]
