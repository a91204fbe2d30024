import json
import re
import shlex
import shutil
from dataclasses import replace

import pytest
from datasets import load_dataset

from tests.hub_stand_in import READ_TOKEN, WRITE_TOKEN, Repository
from tests.tiny import tiny_settings
from xlmr_transfer import Tagger, TransferConfig, UserError, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.rows import from_dataset
from xlmr_transfer.experiments.chain import plans
from xlmr_transfer.hub.dataset_folder import write_dataset_folder
from xlmr_transfer.hub.upload import push_folder

MODEL_FILES = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


@pytest.fixture
def model(tiny_run, tmp_path):
    return shutil.copytree(tiny_run.folder / "wechsel", tmp_path / "Ada's model")


@pytest.fixture
def config(tiny_encoder, tmp_path):
    changes = {"donor_epochs": 1, "recipients": [], "methods": [], "push_to_hub": "ada/ner"}
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path / "run", **changes))


def data_set(splits, tmp_path, licence="mit"):
    write_dataset_folder(splits, tmp_path / "set", title="Names", licence=licence)
    return tmp_path / "set"


def test_a_pushed_run_loads_back_as_its_arms_model(hub, command, tiny_run, tmp_path):
    assert command("push", tiny_run.folder, "ner")[:2] == (0, f"{hub.address}/ada/ner\n")
    repository, folder = hub.repositories["model", "ada/ner"], tiny_run.folder / "wechsel"
    assert repository.files == {name: (folder / name).read_bytes() for name in MODEL_FILES | {"edits.parquet"}}
    words = [read_starter("ru")["test"][0].tokens]
    back, original = Tagger.from_pretrained(repository.copy_to(tmp_path)), Tagger.from_pretrained(folder)
    assert back.labels == original.labels and (back.probabilities(words)[0] == original.probabilities(words)[0]).all()


def test_a_pushed_data_set_loads_back_unchanged(hub, splits, tmp_path):
    folder = data_set(splits, tmp_path)
    shutil.copy(folder / "no/test.parquet", folder / "no/stray.parquet")
    assert push_folder(folder, "ada/names") == f"{hub.address}/datasets/ada/names"
    repository = hub.repositories["dataset", "ada/names"]
    assert not repository.private and "no/stray.parquet" not in repository.files
    back = load_dataset(repository.copy_to(tmp_path / "back"), "no")
    assert {name: from_dataset(rows) for name, rows in back.items()} == splits | {"train": splits["train"][:1]}


def test_a_dry_run_shows_what_a_push_sends_with_no_token_and_no_request(hub, command, model, monkeypatch):
    (model / "notes.txt").touch()
    with monkeypatch.context() as patch:
        patch.delenv("HF_TOKEN")
        status, shown, _ = command("push", model, "ada/ner", "--dry-run")
    assert status == 0 and hub.requests == [] and (model / "README.md").read_text() in shown
    listed = {
        name: int(size.replace(",", ""))
        for name, size in re.findall(r"\| (\S+) +\| +([\d,]+) +\|", shown.split("\n\n")[1])
    }
    push_folder(model, "ada/ner")
    assert listed == {name: len(content) for name, content in hub.repositories["model", "ada/ner"].files.items()}


def test_a_dry_run_says_that_a_licence_keeps_data_private(command, splits, tmp_path):
    assert "It must be private" in command("push", data_set(splits, tmp_path, "unknown"), "x", "--dry-run")[1]


def test_no_stray_file_local_path_or_token_is_sent(hub, model, tmp_path_factory):
    for name in (".env", "notes.txt", "train.json", "stages/model.safetensors"):
        (model / name).parent.mkdir(exist_ok=True)
        (model / name).write_text(WRITE_TOKEN)
    settings = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps(settings | {"_name_or_path": str(model)}))
    push_folder(model, "ada/ner")
    files = hub.repositories["model", "ada/ner"].files
    assert set(files) == MODEL_FILES | {"edits.parquet"} and json.loads(files["config.json"]) == settings
    for secret in (WRITE_TOKEN, str(tmp_path_factory.getbasetemp())):
        assert not any(secret.encode() in content for content in files.values())


def test_a_second_push_removes_what_would_still_load_and_nothing_else(hub, model, splits, tmp_path):
    for kind in ("model", "dataset"):
        hub.repositories[kind, "ada/x"] = Repository(files={"LICENSE": b"", ".gitattributes": b""})
    push_folder(model, "ada/x")
    push_folder(data_set(splits, tmp_path), "ada/x")
    (model / "edits.parquet").unlink()
    push_folder(model, "ada/x")
    push_folder(data_set({"test": splits["test"]}, tmp_path), "ada/x")
    kept = {"LICENSE", ".gitattributes", "README.md"}
    assert set(hub.repositories["model", "ada/x"].files) == kept | MODEL_FILES
    assert set(hub.repositories["dataset", "ada/x"].files) == kept | {"no/test.parquet"}


@pytest.mark.parametrize("step", ["whoami", "put", "commit"])
def test_a_failed_upload_gives_the_command_that_repeats_it(hub, command, model, step):
    hub.broken = step
    with pytest.raises(UserError, match="out of space") as failure:
        push_folder(model, "ada/ner", private=True)
    assert "\n" not in str(failure.value) and not any(repository.files for repository in hub.repositories.values())
    hub.broken = None
    assert command(*shlex.split(str(failure.value).partition("xlmr-transfer ")[2]))[0] == 0
    assert (
        hub.repositories["model", "ada/ner"].private and set(hub.repositories["model", "ada/ner"].files) > MODEL_FILES
    )


def test_a_run_whose_upload_fails_keeps_its_model_and_a_repeat_only_uploads(hub, config, tmp_path, monkeypatch):
    hub.broken = "commit"
    with pytest.raises(UserError, match=r"xlmr-transfer push \S+/run/best ada/ner$"):
        transfer(config)
    assert (tmp_path / "run/results.json").exists()
    hub.broken = None
    monkeypatch.setattr(plans, "train", lambda *_: pytest.fail("trained again"))
    best = transfer(config).best
    assert hub.repositories["model", "ada/ner"].files == {name: (best / name).read_bytes() for name in MODEL_FILES}


@pytest.mark.parametrize(
    ("token", "changes", "message"),
    [
        ("", {}, "no token"),
        ("hf_" + "x" * 34, {}, "not valid"),
        (READ_TOKEN, {}, "may not write"),
        (READ_TOKEN, {"push_to_hub": "ada/public"}, "may not write"),
        (WRITE_TOKEN, {"push_to_hub": "bob/ner"}, "may not write"),
        (WRITE_TOKEN, {"push_to_hub": "library/ner"}, "may not write"),
        (WRITE_TOKEN, {"push_to_hub": "ada/my ner"}, "cannot name a repository"),
        (WRITE_TOKEN, {"push_to_hub": ""}, "cannot name a repository"),
        (WRITE_TOKEN, {"push_to_hub": "ada/public", "private": True}, "exists and is public"),
    ],
)
def test_a_run_that_could_not_upload_does_not_start(hub, config, tmp_path, monkeypatch, token, changes, message):
    hub.repositories["model", "ada/public"] = Repository()
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(UserError, match=message) as failure:
        transfer(replace(config, **changes))
    assert "hf_" not in str(failure.value) and not (tmp_path / "run").exists()


@pytest.mark.parametrize("repo", ["ner", "Ada/ner", "lab/ner"])
def test_a_run_that_stops_leaves_no_repository(hub, config, monkeypatch, repo):
    monkeypatch.setattr(plans, "train", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        transfer(replace(config, push_to_hub=repo))
    assert "whoami" in hub.requests and hub.repositories == {}


def test_nothing_is_sent_unless_asked_and_only_by_the_main_process(hub, config, monkeypatch):
    run = transfer(replace(config, push_to_hub=None))
    monkeypatch.setenv("RANK", "1")
    assert run.push_to_hub("ada/ner") is None and hub.requests == []


@pytest.mark.parametrize("licence", ["unknown", "other", "cc-by-nc-sa-4.0", "cc-by-nd-4.0", "", "Do użytku naukowego"])
def test_data_that_may_not_be_passed_on_goes_only_to_a_private_repository(hub, splits, tmp_path, licence):
    folder = data_set(splits, tmp_path, licence)
    hub.repositories["dataset", "ada/public"] = Repository()
    with pytest.raises(UserError, match="is public, but the data's licence"):
        push_folder(folder, "ada/public")
    assert "preupload" not in hub.requests
    push_folder(folder, "ada/new")
    assert hub.repositories["dataset", "ada/new"].private and hub.repositories["dataset", "ada/new"].files


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ("# Notes", "holds no model"),
        ("---\nconfigs: [\n---\n", "Mend its YAML"),
        ("---\nconfigs:\n- data_files: gone.parquet\n---\n", "gone.parquet, which is not in the folder"),
        ("---\nconfigs:\n- data_files: ../outside.txt\n---\n", "not in the folder"),
    ],
)
def test_a_folder_with_nothing_to_push_ends_in_one_line(hub, command, tmp_path, card, message):
    (tmp_path / "outside.txt").touch()
    (tmp_path / "set").mkdir()
    (tmp_path / "set/README.md").write_text(card)
    status, _, errors = command("push", tmp_path / "set", "ada/x")
    assert status == 1 and message in errors and errors.count("\n") == 1 and hub.requests == []


def test_a_tagger_takes_its_card_and_edits_along(hub, model, tmp_path):
    companions = {name: (model / name).read_bytes() for name in ("README.md", "edits.parquet")}
    tagger = Tagger.from_pretrained(model)
    hub.broken = "commit"
    with pytest.raises(UserError) as failure:
        tagger.push_to_hub("ada/ner", private=True)
    assert str(failure.value).endswith(shlex.join(["push", str(model), "ada/ner", "--private"]))
    hub.broken = None
    tagger.save_pretrained(model)
    tagger.save_pretrained(tmp_path / "copy")
    shutil.rmtree(model)
    assert tagger.push_to_hub("ada/ner", private=True) == f"{hub.address}/ada/ner"
    repository = hub.repositories["model", "ada/ner"]
    assert repository.private and companions.items() <= repository.files.items()
    assert companions == {name: (tmp_path / "copy" / name).read_bytes() for name in companions}
