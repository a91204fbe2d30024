import json
import resource
import shutil
import signal
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.killing import exit_status
from tests.reading import write
from tests.tiny import tiny_settings
from xlmr_transfer import Tagger, TransferConfig, UserError, transfer
from xlmr_transfer.experiments.chain import plans
from xlmr_transfer.files import DRAFTS


def settings(encoder, folder):
    return tiny_settings(encoder, folder, donor_epochs=1, train_embeddings=False, arm="wechsel")


@pytest.fixture
def config(tiny_encoder, tmp_path):
    return TransferConfig(**settings(tiny_encoder, tmp_path / "run"))


@pytest.fixture(scope="module")
def unbroken(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert exit_status(settings(tiny_encoder, folder)) == 0
    return folder


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


KILLS = {
    "inside an epoch": ("xlmr_transfer.training.loop", "_summed_loss", 4),
    "while a checkpoint is a draft": ("xlmr_transfer.training.checkpoints", "save_file", 3),
    "while a stage is a draft": ("xlmr_transfer.experiments.chain.plans", "save_file", 2),
    "between stages": ("xlmr_transfer.experiments.chain.stages:Stages", "write", 1),
    "while best is a draft": ("xlmr_transfer.taggers.network:Network", "save", 1),
}


@pytest.mark.parametrize("point", KILLS.values(), ids=KILLS)
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tiny_encoder, unbroken, tmp_path, point):
    assert exit_status(settings(tiny_encoder, tmp_path), point) == -signal.SIGKILL
    assert not (tmp_path / "results.json").exists()
    assert exit_status(settings(tiny_encoder, tmp_path)) == 0
    for name in ("best/model.safetensors", "wechsel/model.safetensors"):
        assert (tmp_path / name).read_bytes() == (unbroken / name).read_bytes()
    assert files(tmp_path) == files(unbroken)


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_is_named_and_costs_neither_the_old_model_nor_the_training(config, monkeypatch):
    best = transfer(config).best / "model.safetensors"
    old, config = best.read_bytes(), replace(config, seed=1, overwrite=True, methods=[], arm=None)
    with files_of_at_most(len(old) - 1000), pytest.raises(UserError, match=r"cannot write .*best: .*Free some space"):
        transfer(config)
    assert best.read_bytes() == old and not list(best.parents[1].glob(f"{DRAFTS}*"))
    monkeypatch.setattr(plans, "train", None)
    transfer(config)
    assert best.read_bytes() != old


def test_a_changed_label_is_no_cached_stage_and_replaces_nothing_unasked(config, tmp_path):
    def corpus(tag):
        return str(
            write(tmp_path, {"a.conll": f"Anna {tag}\nzna O\nKraków B-LOC\n\nJan B-PER\nz O\nPZU B-ORG\n"}) / "a.conll"
        )

    config = replace(config, donors=[f"{corpus('B-PER')}:pl@all"], recipients=["starter:ru"], methods=[], arm=None)
    first = transfer(config)
    corpus("B-ORG")
    with pytest.raises(UserError, match="--overwrite"):
        transfer(config)
    second = transfer(replace(config, overwrite=True))
    assert {log["key"] for log in first.results.stages}.isdisjoint(log["key"] for log in second.results.stages)


def test_weights_pile_up_neither_over_arms_nor_over_runs(config, monkeypatch):
    def stored():
        return len(list(Path(config.output_dir).glob("stages/*/weights.safetensors")))

    peaks, train = [], plans.train
    monkeypatch.setattr(plans, "train", lambda *given, **named: peaks.append(stored()) or train(*given, **named))
    methods = [f"wechsel-k{k}" for k in range(1, 9)]
    config = replace(config, recipients=["starter:ru,cs"], recipient_words=100, methods=methods, arm=None)
    transfer(config)
    assert len(peaks) == 19 and max(peaks) <= 7 and stored() <= 5
    transfer(config)
    assert len(peaks) == 19
    transfer(replace(config, seed=1, methods=[], overwrite=True))
    assert stored() == 2  # the donor's model and the control


def test_a_pickle_is_not_opened(tiny_run, tmp_path):
    folder = shutil.copytree(tiny_run.best, tmp_path / "model")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(UserError, match=r"model\.safetensors"):
        Tagger.from_pretrained(folder)


@pytest.mark.parametrize("file", ["config.json", "tokenizer_config.json"])
def test_code_beside_a_model_is_not_run(tiny_run, tmp_path, file):
    folder = shutil.copytree(tiny_run.best, tmp_path / "model")
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    classes = {
        "AutoConfig": "custom.A",
        "AutoModelForTokenClassification": "custom.B",
        "AutoTokenizer": [None, "custom.C"],
    }
    (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | {"auto_map": classes}))
    assert Tagger.from_pretrained(folder).types == ["LOC", "ORG", "PER"]
    assert not (tmp_path / "ran").exists()


def test_a_run_writes_no_file_that_could_hold_code(tiny_run):
    assert {path.suffix for path in files(tiny_run.folder)} <= {".safetensors", ".json", ".parquet", ".md", ".html", ""}
