import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import torch
from huggingface_hub import ModelCard

from tests.hub_stand_in import standing_in
from xlmr_transfer import Tagger, UserError
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.devices import device
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm
from xlmr_transfer.experiments.runs.bilstm_baseline import bilstm_baseline
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig

SENTENCES = read_starter("pl")["train"][:10]
TEXT = [row.tokens for row in SENTENCES]
PARALLEL = [pa.chunked_array([TEXT]), pa.chunked_array([[row.tokens for row in read_starter("en")["train"][:10]]])]
TYPES = ["LOC", "ORG", "PER"]
SMALL = BiLstmBaselineConfig(
    corpora=["starter:pl"], control_epochs=1, precision="float32", bilstm_size=8, bilstm_vector_size=6, bilstm_epochs=2
)


@pytest.fixture(scope="module")
def config(tiny_encoder):
    return replace(SMALL, model=tiny_encoder, bilstm_encoder=tiny_encoder)


@pytest.fixture(scope="module")
def run(config, tmp_path_factory):
    return bilstm_baseline(replace(config, arm="bilstm", output_dir=str(tmp_path_factory.mktemp("run"))))


def model_of(config, folder, sentences=SENTENCES, seed=0, **sources):
    return bilstm(Stages(folder), replace(config, seed=seed), "bilstm", sentences, TYPES, **sources)


def vectors_key(*arguments, **options):
    return model_of(*arguments, **options).parents[0].vectors_key


@pytest.mark.parametrize("vectors", ["encoder", "fasttext", "inverted-index", "file"])
def test_each_kind_of_vectors_trains_and_comes_back_from_the_cache(config, vectors, tmp_path):
    (file := tmp_path / "pl.vec").write_text("2 3\nw 1 2 3\nwarszawa 3 1 2\n")
    config = replace(config, bilstm_vectors=str(file) if vectors == "file" else vectors)
    trained, cached = (Tagger(model_of(config, tmp_path / "stages", parallel=PARALLEL).build()) for _ in range(2))
    np.testing.assert_array_equal(trained.probabilities(TEXT)[0], cached.probabilities(TEXT)[0])
    assert len(list((tmp_path / "stages").iterdir())) == 2
    assert ("the" in trained.backend.tokenizer.index.words) == (vectors == "inverted-index")


def test_vectors_are_keyed_by_what_they_come_from(config, tmp_path):
    shared = vectors_key(config, tmp_path, text=TEXT)
    assert shared == vectors_key(replace(config, bilstm_size=9), tmp_path, SENTENCES[:2], seed=1, text=TEXT)
    assert shared == vectors_key(config, tmp_path) != vectors_key(config, tmp_path, SENTENCES[:2])

    config = replace(config, bilstm_vectors="inverted-index")
    shared, rechunked = vectors_key(config, tmp_path, parallel=PARALLEL), pa.chunked_array([TEXT[:3], TEXT[3:]])
    assert shared == vectors_key(config, tmp_path, SENTENCES[:2], parallel=[rechunked, PARALLEL[1]])
    assert shared != vectors_key(config, tmp_path, parallel=[pa.chunked_array([TEXT[::-1]]), PARALLEL[1]])

    (file := tmp_path / "pl.vec").write_text("1 2\nw 1 2\n")
    config = replace(config, bilstm_vectors=str(file))
    before = vectors_key(config, tmp_path)
    file.write_text("1 2\nw 1 22\n")
    assert before != vectors_key(config, tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bilstm_vectors": "glove"}, "must be a file or one of"),
        ({"bilstm_dropout": 1.0}, "--bilstm-dropout is 1.0; it must be below 1"),
        ({"bilstm_vectors": "inverted-index"}, "need parallel text"),
        ({"corpora": []}, "--corpora"),
    ],
)
def test_a_mistake_in_the_settings_names_its_cure(config, changes, message, tmp_path):
    with pytest.raises(UserError, match=message):
        bilstm_baseline(replace(config, output_dir=str(tmp_path), **changes))


def test_the_baseline_scores_both_arms_and_knows_no_word_of_the_test_data_alone(run):
    assert list(run.results.tests["starter"]["pl"]) == ["control", "bilstm"]
    seen = {name: {word for row in rows for word in row.tokens} for name, rows in read_starter("pl").items()}
    only_tested = {word for word in seen["test"] - seen["train"] if len(word) > 4}  # the encoder's pieces are shorter
    assert only_tested and not only_tested & set(json.loads((run.folder / "bilstm/vocab.json").read_text()))


def test_a_pushed_bilstm_loads_back_and_its_card_claims_no_encoder(run, tiny_encoder, tmp_path, monkeypatch):
    with standing_in(monkeypatch, tmp_path) as hub:
        run.push_to_hub("ada/ner")
        repository = hub.repositories["model", "ada/ner"]
    assert set(repository.files) == {"README.md", "config.json", "model.safetensors", "vocab.json"}
    back, original = map(Tagger.from_pretrained, (repository.copy_to(tmp_path / "back"), run.folder / "bilstm"))
    np.testing.assert_array_equal(back.probabilities(TEXT)[0], original.probabilities(TEXT)[0])
    card = ModelCard(repository.files["README.md"].decode())
    assert not {"base_model", "widget"} & card.data.to_dict().keys() and card.data.library_name == "xlmr-transfer"
    assert "# bi-LSTM" in card.text and Path(tiny_encoder).name not in card.text.partition("## Command")[0]


def train_without_dropout(folder):
    changes = {"bilstm_dropout": 0, "bilstm_recurrent_dropout": 0, "bilstm_word_dropout": 0}
    # SGD, since Adam's steps would hide gradients of the wrong scale.
    config = replace(SMALL, bilstm_vectors="inverted-index", bilstm_optimizer="sgd", bilstm_batch_words=30, **changes)
    return model_of(config, folder, parallel=PARALLEL).build().state_dict()


def test_two_processes_make_the_model_that_one_does(tmp_path):
    shared = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    shared |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "CUDA_VISIBLE_DEVICES": ""}
    command, root = [sys.executable, "-m", "tests.experiments.test_bilstm_runs", tmp_path], Path(__file__).parents[2]
    ranks = [subprocess.Popen(command, cwd=root, env=shared | {"RANK": rank, "LOCAL_RANK": rank}) for rank in "01"]
    try:
        assert [rank.wait(timeout=300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    assert len(list((tmp_path / "two").glob("train-*"))) == 1
    one, two = (train_without_dropout(tmp_path / name) for name in ("one", "two"))
    torch.testing.assert_close(one, two, **{} if device().type == "cpu" else {"atol": 1e-3, "rtol": 0})


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    rendezvous = (folder / "rendezvous").as_uri()  # through a file: launchers listen on every interface
    torch.distributed.init_process_group("gloo", rendezvous, rank=int(os.environ["RANK"]), world_size=2)
    train_without_dropout(folder / "two")
    torch.distributed.destroy_process_group()
