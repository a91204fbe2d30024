"""Only what we wrote and nobody changed is replaced. All else is refused before any work."""

import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.lookup import lookup_network
from tests.reading import write
from tests.tiny import tiny_settings
from xlmr_transfer import Tagger, TransferConfig, UserError, files, ownership, transfer
from xlmr_transfer.experiments.chain import plans
from xlmr_transfer.ownership import check_ours, is_ours, updating

STORED = Path(__file__).parent / "promises" / "version_1"


def content(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def edit(path):
    with path.open("ab") as file:
        file.write(b"\nmine\n")


@pytest.fixture(scope="module")
def finished(tiny_encoder, tmp_path_factory):
    changes = {"recipients": ["starter:ru"], "unlabelled": [], "methods": [], "donor_epochs": 1, "arm": "control"}
    config = TransferConfig(**tiny_settings(tiny_encoder, tmp_path_factory.mktemp("run"), **changes))
    transfer(config)
    return config


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished.output_dir, tmp_path / "run")


@pytest.fixture
def refused(finished, monkeypatch):
    """Checks that a run on the folder trains nothing and changes nothing."""

    def check(folder, message, **changes):
        before = content(folder)
        with monkeypatch.context() as patch, pytest.raises(UserError, match=message):
            patch.setattr(plans, "train", None)
            transfer(replace(finished, output_dir=str(folder), **changes))
        assert content(folder) == before

    return check


@pytest.mark.parametrize(
    "name", ["best/notes.conll", "best/.env", "best/README.md", "control/tokenizer.json", "results.json", "report.html"]
)
def test_overwrite_costs_no_file_that_was_added_or_changed(run, refused, name):
    edit(run / name)
    refused(run, f"{Path(name).name} was", seed=1, overwrite=True)


def test_a_run_does_not_replace_the_model_that_it_starts_from(run, refused):
    refused(run, "starts from", model=str(run / "best"), overwrite=True)


def test_an_edited_card_outlasts_a_repeat_and_stops_a_run_with_more_to_say(finished, run, refused):
    config, card = replace(finished, output_dir=str(run)), run / "best" / "README.md"
    edit(card)
    edit(run / "best" / "notes.txt")
    transfer(config)
    assert card.read_text().endswith("mine\n")
    refused(run, r"README\.md was changed", tests=["starter:cs"])
    card.unlink()
    transfer(replace(config, tests=["starter:cs"]))
    assert "--tests starter:cs" in card.read_text() and (run / "best" / "notes.txt").exists()


def test_a_finished_folder_is_refused_before_projection_trains_anything(run, refused):
    refused(run, "--overwrite", methods=["projection"], parallel=["starter"], aligner="ibm1", seed=1)


def test_a_run_leaves_most_of_a_windows_path_to_its_user(finished, tmp_path, monkeypatch):
    drafts, move_over = [], files.move_over
    monkeypatch.setattr(files, "move_over", lambda draft, target: drafts.append(draft) or move_over(draft, target))
    transfer(replace(finished, output_dir=str(tmp_path)))
    assert 0 < max(len(str(path.relative_to(tmp_path))) for path in [*drafts, *tmp_path.rglob("*")]) <= 80


def test_a_folder_with_stages_in_it_is_not_thereby_a_run(finished, tmp_path, refused):
    mine = {"stages/first/weights.safetensors": "mine", "stages/a.unfinished.safetensors": "mine"}
    write(tmp_path, mine | {"report.html": "mine"})
    refused(tmp_path, r"report\.html was not written", overwrite=True)
    (tmp_path / "report.html").unlink()
    transfer(replace(finished, output_dir=str(tmp_path)))
    assert {name: (tmp_path / name).read_text() for name in mine} == mine


@pytest.mark.parametrize("name", ["results.json", "best/README.md"])
def test_a_report_replaces_only_a_report(command, run, name):
    before = content(run)
    assert "is no report" in command("report", run, "-o", run / name)[2] and content(run) == before
    assert [command("report", run, "-o", run.parent / "page.html")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["README.md", "edits.parquet", "config.json", "vocab.txt"])
def test_a_tagger_is_not_saved_over_or_among_a_strangers_model_files(run, tmp_path, name):
    before = content(folder := write(tmp_path / "mine", {name: "mine"}))
    with pytest.raises(UserError, match=f"{name} was not written"):
        Tagger.from_pretrained(run / "best").save_pretrained(folder)
    assert content(folder) == before


def test_a_tagger_is_saved_beside_other_files_and_leaves_nothing_of_an_earlier_model(tmp_path):
    Tagger.from_pretrained(STORED / "run/wechsel").save_pretrained(write(tmp_path, {"notes.txt": "mine"}))
    assert (tmp_path / "edits.parquet").exists() and (tmp_path / "README.md").exists()
    Tagger(lookup_network()).save_pretrained(tmp_path)
    names = {path.name for path in tmp_path.glob("[!.]*")}
    assert names == {"notes.txt", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


def test_an_edited_card_that_is_saved_in_place_is_still_the_users(run):
    edit(card := run / "best" / "README.md")
    Tagger.from_pretrained(run / "best").save_pretrained(run / "best")
    assert card.read_text().endswith("mine\n") and not is_ours(card)


def test_an_update_that_dies_disowns_nothing(tmp_path, monkeypatch):
    with updating(tmp_path) as draft:
        write(draft, {"a": "old"})
    monkeypatch.setattr(ownership, "move_over", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError), updating(tmp_path) as draft:
        write(draft, {"a": "new"})
    assert (tmp_path / "a").read_text() == "old" and is_ours(tmp_path / "a")


@pytest.mark.parametrize("name", ["run/wechsel", "projection/inverted-index", "projection/projected", "corpus"])
@pytest.mark.parametrize("changed", ["README.md", "notes.txt"])
def test_a_folder_from_before_the_records_is_ours_until_it_shows_a_change(tmp_path, name, changed):
    check_ours(folder := shutil.copytree(STORED / name, tmp_path / "old"))
    edit(folder / changed)
    with pytest.raises(UserError, match=changed):
        check_ours(folder)


def test_a_table_from_before_the_records_shows_that_it_was_saved_again(tmp_path):
    path = shutil.copytree(STORED / "corpus", tmp_path / "old") / "pl" / "validation.parquet"
    pq.write_table(pq.read_table(path).slice(1), path)
    with pytest.raises(UserError, match=r"validation\.parquet"):
        check_ours(tmp_path / "old")
