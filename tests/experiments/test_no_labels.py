"""What `train` does for a language that has no labels: the choice of encoder, finished taggers, and self-training."""

import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.lookup import lookup_tokenizer
from tests.planning import arms_of
from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.experiments.runs.transfer import settle
from xlmr_transfer.experiments.settings.run import LABSE, XLM_R
from xlmr_transfer.hub.ancestry import mark, read_learnt
from xlmr_transfer.projection.aligners.neural import NeuralAligner


@pytest.fixture
def encoders(tiny_encoder, tmp_path, monkeypatch):
    """The XLM-R here knows only letters, and the LaBSE also the beginnings of the starter's words."""
    monkeypatch.chdir(tmp_path)
    lookup_tokenizer().save_pretrained(XLM_R)
    shutil.copytree(tiny_encoder, LABSE)
    Path("known.txt").write_text("Anna Kowalska Warszawa")
    Path("tones.txt").write_text("Ànná Kọ̀walska Warszawà", encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "chosen", "why"),
    [
        ({"recipients": ["starter:ru"]}, LABSE, "A word of ru takes"),
        ({"recipients": ["be"], "unlabelled": ["starter:be"]}, LABSE, "A word of be takes"),
        ({"recipients": ["cs"], "parallel": ["starter"]}, LABSE, "A word of cs takes"),
        ({"recipients": ["sk"], "unlabelled": ["known.txt:sk"]}, XLM_R, "takes 1.00 pieces in XLM-R"),
        ({"recipients": ["yo"], "unlabelled": ["tones.txt:yo"]}, XLM_R, "takes 1.00 pieces in XLM-R"),
        ({"recipients": ["sk"]}, XLM_R, "no text of a recipient"),
    ],
)
def test_the_encoder_is_the_one_that_knows_the_recipients_words(encoders, flags, chosen, why):
    data, _ = settle(TransferConfig(donors=["starter:pl"], **flags))
    assert data.config.model == chosen and any(chosen in line and why in line for line in data.remarks)


def test_a_named_encoder_stays_and_so_does_xlm_r_for_surgery_or_with_no_rival_to_open(encoders):
    config = TransferConfig(donors=["starter:pl"], recipients=["starter:ru"])
    assert settle(replace(config, model=XLM_R))[0].config.model == XLM_R
    assert settle(replace(config, methods=["wechsel"]))[0].config.model == XLM_R
    Path(LABSE, "tokenizer.json").unlink()
    assert settle(config)[0].config.model == XLM_R


@pytest.fixture
def config(tiny_encoder, tmp_path):
    changes = {"recipients": ["cs", "be"], "unlabelled": ["starter:cs"], "methods": TransferConfig().methods}
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path, **changes, aligner_model=tiny_encoder))


def test_self_training_tops_the_ladder_and_its_text_can_still_test_the_model(config):
    run = transfer(replace(config, donor_epochs=30))
    assert [rung["step"] for rung in run.results.ladder] == ["the donors alone", "raw text"]
    assert run.results.best == "self-training" and "self-training" in [log["title"] for log in run.results.stages]
    assert not read_learnt(str(run.best)) & set(map(mark, read_starter("cs")["train"]))


def test_data_that_nothing_would_read_is_named(config, tiny_encoder):
    data, methods = settle(replace(config, unlabelled=["starter:ru"]))
    assert "self-training" not in methods and any("starter ru is not read" in line for line in data.remarks)
    with pytest.raises(UserError, match="Name that text with --parallel"):
        settle(replace(config, taggers=[f"{tiny_encoder}:pl"]))


def test_a_finished_tagger_labels_the_source_side_which_is_read_once_for_all_targets(config, tiny_run, monkeypatch):
    read, original = [], NeuralAligner._read
    monkeypatch.setattr(NeuralAligner, "_read", lambda self, rows: read.extend(rows) or original(self, rows))
    flags = {"parallel": ["starter"], "taggers": [f"{tiny_run.best}:pl"], "repair": False}
    projection = arms_of(config, **flags, unlabelled=[])["projection"]
    assert {row.lang for row in projection.sentences if row.spans} == {"cs", "be"}
    assert len(read) == len(set(read)) == 3 * len(read_starter("pl")["train"])
    assert not list(Path(config.output_dir).glob("train-*"))  # the run's own model was not needed for it
    assert settle(replace(config, **flags))[0].described[-3]["role"] == "source tagger"


def test_the_recipes_demo_needs_no_data(tiny_encoder, tmp_path, monkeypatch, capsys):
    flags = ["--demo", "--model", tiny_encoder, "--aligner-model", tiny_encoder, "--donor-epochs", "1"]
    monkeypatch.setattr("sys.argv", ["recipe", *flags, "--parallel-sentences", "20", "--output-dir", str(tmp_path)])
    runpy.run_path(str(Path(__file__).parents[2] / "recipes/masakhaner.py"), run_name="__main__")
    assert "+ raw text" in capsys.readouterr().out
