import json
import shutil
from dataclasses import replace

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file
from transformers import AutoModelForTokenClassification

from tests.reading import labels
from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, load_corpus, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.experiments.chain import plans
from xlmr_transfer.experiments.comparison import arm_scores
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.settings.run import XLM_R
from xlmr_transfer.scoring.results import Results
from xlmr_transfer.surgery.edits import load_edits

EMBEDDINGS = "roberta.embeddings.word_embeddings.weight"


@pytest.fixture
def config(tiny_encoder, tmp_path):
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path / "run", donor_epochs=1, train_embeddings=False))


@pytest.fixture
def trained(monkeypatch):
    """The title of each stage that is trained."""
    titles, train = [], plans.train
    monkeypatch.setattr(plans, "train", lambda *given, **named: titles.append(given[-1]) or train(*given, **named))
    return titles


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.mark.parametrize(("right_on_development", "winner"), [(["joint"], "joint"), (["control", "joint"], "control")])
def test_development_data_alone_picks_the_model_in_best(config, monkeypatch, right_on_development, winner):
    development = [row.tokens for row in read_starter("ru")["validation"]]

    def predict(_, parts, arm):
        """Each arm is wrong on the test data exactly where it is right on the development data."""
        wanted = arm in right_on_development
        return [
            [row.spans if (row.tokens in development) == wanted else [] for row in part.sentences] for part in parts
        ]

    monkeypatch.setattr(arm_scores, "predict", predict)
    config = replace(config, methods=["joint"], development=["starter:ru"])
    run = transfer(config)
    assert run.results.best == winner
    for arm in ("control", "joint"):
        folder = transfer(replace(config, arm=arm)).folder / arm
        assert torch.equal(weights(folder)["classifier.bias"], weights(run.best)["classifier.bias"]) == (arm == winner)


def test_the_best_model_is_a_stock_checkpoint(tiny_run):
    results = Results.load(tiny_run.folder / "results.json")
    assert set(results.tests["starter"]["ru"]["wechsel"]["difference"]) == {"value", "low", "high"}
    assert (tiny_run.best / "edits.parquet").exists() == (results.best == "wechsel")
    model, report = AutoModelForTokenClassification.from_pretrained(tiny_run.best, output_loading_info=True)
    assert not report["missing_keys"] and model.config.id2label[5] == "B-PER"


def test_the_saved_table_is_all_that_happened_to_frozen_embeddings(config):
    folder = transfer(replace(config, arm="wechsel")).folder / "wechsel"
    before = load_file(f"{config.model}/model.safetensors")["embeddings.word_embeddings.weight"]
    after, edits = weights(folder)[EMBEDDINGS], load_edits(folder / "edits.parquet")
    assert {edit.lang for edit in edits} == {"ru", "be"}
    assert (before != after).any(dim=1).nonzero().flatten().tolist() == sorted(edit.row for edit in edits)
    for edit in edits[::50]:
        torch.testing.assert_close(after[edit.row], torch.tensor(edit.weights) @ before[edit.source_rows])


def test_the_donor_is_trained_once_and_a_repeat_trains_nothing(config, trained):
    first = transfer(config)
    assert trained == ["donor", "control: ru", "wechsel: ru"]
    assert transfer(replace(config, arm="wechsel")).results.tests == first.results.tests
    assert len(trained) == 3


def test_a_run_that_died_between_stages_ends_as_an_unbroken_one(config, trained, tmp_path, monkeypatch):
    unbroken = transfer(replace(config, output_dir=str(tmp_path / "unbroken"), arm="wechsel"))
    with monkeypatch.context() as patch:
        patch.setattr(plans, "save_edits", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            transfer(config)
    trained.clear()
    resumed = transfer(replace(config, arm="wechsel"))
    assert trained == ["wechsel: ru"]
    torch.testing.assert_close(
        weights(resumed.folder / "wechsel"), weights(unbroken.folder / "wechsel"), atol=0, rtol=0
    )


def test_changed_settings_redo_what_depends_on_them_and_only_if_asked(config, trained):
    first = transfer(config)
    with pytest.raises(UserError, match="--overwrite"):
        transfer(replace(config, neighbours=2))
    assert Results.load(first.folder / "results.json").key == first.results.key
    trained.clear()
    assert transfer(replace(config, neighbours=2, overwrite=True)).results.key != first.results.key
    assert trained == ["wechsel: ru"]


def test_a_changed_base_model_is_not_mistaken_for_the_old_one(config, trained, tmp_path):
    folder = shutil.copytree(config.model, tmp_path / "base")
    config = replace(config, model=str(folder), methods=[], recipients=[], overwrite=True)
    transfer(config)
    settings = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(settings | {"hidden_dropout_prob": 0.3}))
    transfer(config)
    assert trained == ["donor", "donor"]


def test_a_second_run_on_the_folder_is_turned_away(config):
    with FileLock(f"{config.output_dir}/stages/.lock"), pytest.raises(UserError, match="another run"):
        transfer(config)


def test_a_dataset_object_is_a_donor_and_a_small_file_is_learnt_whole(config, tmp_path):
    polish = load_corpus("starter:pl")["train"]
    (tmp_path / "few.conll").write_text("".join(f"Олег B-PER\nз{'а' * n} O\n\n" for n in range(20)))
    config = replace(config, donors=[polish], recipients=[f"{tmp_path / 'few.conll'}:uk"], unlabelled=[], methods=[])
    sizes = [(part["role"], part["corpus"], part["sentences"]) for part in transfer(config).results.data]
    assert (sizes[0], sizes[-1]) == (("development", "few.conll (cross-validated)", 20), ("recipient", "few.conll", 20))
    assert sizes[1][:2] == ("donor", "dataset") and len(sizes) == 3


def test_the_nearest_language_stands_in_for_missing_or_scant_development_labels(tmp_path):
    (few := tmp_path / "few.conll").write_text("".join(f"Ján B-PER\nz{'a' * n} O\n\n" for n in range(20)))
    (many := tmp_path / "many.conll").write_text(labels(1000))
    data = TransferData(TransferConfig(donors=[f"{many}:en,cs,ru"], recipients=[f"{few}:sk", "be"], model=XLM_R))
    assert [part.lang for part in data.development] == ["cs", "ru"]
    assert [remark.partition(", ")[0] + remark[-5:] for remark in data.remarks] == [
        "sk has too few development labels: cs.",
        "be has no development labels: ru.",
    ]


def test_scored_sentences_are_kept_out_of_training_and_counted(real_data):
    data = TransferData(
        TransferConfig(donors=["slavicner-cross-topic:uk"], development=["slavicner:uk"], tests=["slavicner:uk"])
    )
    scored = {tuple(row.tokens) for part in data.tests + data.development for row in part.sentences if row.spans}
    assert not scored & {tuple(row.tokens) for row in data.donors[0].labelled}
    assert data.described[-1]["overlapping"] > 1000


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"donors": []}, "--donors"),
        ({"donors": "starter:pl"}, "is a list"),
        ({"methods": ["magic"]}, "no method magic"),
        ({"arm": "magic"}, "no arm magic"),
        ({"types": ["PER", "GENE"]}, "GENE"),
        ({"donor_epochs": 0}, "--donor-epochs"),
        ({"tests": ["starter:pl@train"]}, "no donor sentence is left"),
    ],
)
def test_a_mistake_is_named_before_any_training(config, trained, changes, message):
    with pytest.raises(UserError, match=message):
        transfer(replace(config, **changes))
    assert trained == []
