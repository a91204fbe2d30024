import re
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from datasets import Dataset, load_dataset
from huggingface_hub import DatasetCard

from xlmr_transfer import UserError
from xlmr_transfer.corpora.rows import Sentence, from_dataset
from xlmr_transfer.hub import dataset_folder
from xlmr_transfer.hub.dataset_folder import parquet_table, write_dataset_folder
from xlmr_transfer.ownership import RECORD_FILE


def write(splits, folder, **options):
    write_dataset_folder(splits, folder, **{"title": "Names", "licence": "mit"} | options)
    return folder


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD_FILE)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_stock_datasets_opens_each_language_with_its_label_names(splits, tmp_path):
    folder = write(splits, tmp_path / "set")
    assert set(files(folder)) == {"README.md", "no/train.parquet", "no/test.parquet", "pl/train.parquet"}
    norwegian, polish = load_dataset(str(folder), "no"), load_dataset(str(folder), "pl")
    assert from_dataset(norwegian["train"]) + from_dataset(polish["train"]) == splits["train"]
    assert norwegian["test"].features["ner_tags"].feature.names == ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
    assert polish["train"][0]["entities"] == [{"text": "Jean-Luc", "type": "PER"}]
    assert pq.read_schema(folder / "no/test.parquet").metadata[b"xlmr_transfer.corpus"] == b"1"


def test_norwegian_is_not_false(splits, tmp_path):
    data = DatasetCard.load(write(splits, tmp_path / "set") / "README.md").data
    assert data.language == [config["config_name"] for config in data.configs] == ["no", "pl"]
    assert [info["config_name"] for info in data.dataset_info] == ["no", "pl"]


def test_split_names_become_word_characters(splits, tmp_path):
    folder = write({"pl-be": splits["test"], "all": splits["test"], "empty": []}, tmp_path / "set")
    assert list(load_dataset(str(folder), "no")) == ["pl_be", "all_rows"]
    with pytest.raises(UserError, match="both be named pl_be"):
        write({"pl-be": splits["test"], "pl_be": splits["test"]}, folder)


@pytest.mark.parametrize(("rows", "message"), [([], "no sentence"), ([Sentence(["a"], [], lang="../x")], "language")])
def test_what_cannot_be_a_data_set_is_refused(rows, message, tmp_path):
    with pytest.raises(UserError, match=message):
        write({"train": rows}, tmp_path / "set")
    assert not any(tmp_path.iterdir())


def test_long_rows_make_short_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset_folder, "_GROUP_BYTES", 50_000)
    rows = [Sentence([f"{row}-{word}" for word in range(1000)], [], lang="pl") for row in range(40)]
    metadata = pq.read_metadata(write({"train": rows}, tmp_path / "set") / "pl/train.parquet")
    assert max(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)) < 60_000


def test_our_own_folder_is_replaced_whole_or_not_at_all(splits, tmp_path, monkeypatch):
    folder = write(splits, tmp_path / "set")
    before = files(folder)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(dataset_folder, "write_parquet", lambda *_: 1 / 0)
        write({"test": splits["test"]}, folder)
    assert files(folder) == before
    assert set(files(write({"test": splits["test"]}, folder))) == {"README.md", "no/test.parquet"}


@pytest.mark.parametrize("added", ["notes.txt", ".env", "no/copy.parquet"])
def test_a_folder_with_a_users_file_is_left_alone(splits, tmp_path, added):
    folder = write(splits, tmp_path / "set")
    shutil.copy(folder / "no/test.parquet", folder / added)
    before = files(folder)
    with pytest.raises(UserError, match=added):
        write(splits, folder)
    assert files(folder) == before


def test_a_strangers_data_set_of_the_same_layout_is_left_alone(splits, tmp_path):
    folder = write({"test": splits["test"]}, tmp_path / "set")
    Dataset.from_dict({"a": [1]}).to_parquet(folder / "no/test.parquet")
    with pytest.raises(UserError, match="would be lost"):
        write(splits, folder)


def test_the_title_is_text_and_no_path(splits, tmp_path):
    folder = write(splits, tmp_path / "set", title=str(tmp_path / "<b>.conll"), description="<script>")
    card = DatasetCard.load(folder / "README.md")
    assert str(tmp_path) not in card.content and "<" not in card.text


def test_a_single_table_keeps_its_label_names(splits, tmp_path):
    pq.write_table(parquet_table(splits["train"], ["LOC", "PER"]), tmp_path / "one.parquet")
    assert from_dataset(Dataset(pq.read_table(tmp_path / "one.parquet"))) == splits["train"]


def test_a_table_names_no_feature_that_datasets_3_lacks(splits):
    described = parquet_table(splits["train"], ["LOC", "PER"]).schema.metadata[b"huggingface"].decode()
    assert set(re.findall(r'"_type": "(\w+)"', described)) <= {"Value", "ClassLabel", "Sequence"}


def test_an_unlisted_licence_is_other_and_has_its_name(command, tmp_path):
    (tmp_path / "a.conll").write_text("Anna B-PER\n")
    command("convert", tmp_path / "a.conll", "--to", "parquet", "-o", tmp_path / "set", "--licence", "LDC User Terms")
    data = DatasetCard.load(tmp_path / "set" / "README.md").data
    assert (data.license, data.license_name) == ("other", "ldc-user-terms")


def test_writing_and_uploading_data_need_no_torch():
    code = "import sys, xlmr_transfer.hub.dataset_folder, xlmr_transfer.hub.upload; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers"} & set(modules)
