import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from datasets import Dataset, DatasetDict, load_from_disk
from datasets.fingerprint import Hasher

from tests.promises.stored import MODELS
from xlmr_transfer import Tagger, UserError
from xlmr_transfer.taggers import columns

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "promises" / "version_1"
TEXTS = [None, "", "Anna Kowalska zna Kraków"]

IN_ANOTHER_PROCESS = """
import sys, torch
from datasets import Dataset
from datasets.fingerprint import Hasher
from xlmr_transfer import Tagger

torch.set_num_threads(2)
torch.ones(10**6).exp()  # starts the threads that a forked worker lacks
for model in sys.argv[1:]:
    tagger = Tagger.from_pretrained(model)
    print(Hasher.hash(tagger))
    rows = Dataset.from_dict({"text": ["Anna Kowalska mieszka w Krakowie. " * 200, None]})
    assert tagger.tag(rows, num_proc=2)["entities"] == tagger.tag(list(rows["text"]))
"""


@pytest.fixture
def tagger(lookup_model):
    return Tagger.from_pretrained(lookup_model)


def test_a_list_gives_the_entities_of_each_text(tagger):
    expected = [[], [], tagger.tag(TEXTS[2])]
    assert tagger.tag(TEXTS) == tagger.tag(pandas.Series(TEXTS)) == expected and len(expected[2]) == 2
    assert tagger.tag([]) == []


@pytest.mark.parametrize("given", [None, 5, b"Anna", [["Anna"]], {"text": "Anna"}, pandas.DataFrame({"text": ["a"]})])
def test_what_is_no_text_is_a_type_error(tagger, given):
    with pytest.raises(TypeError, match="string"):
        tagger.tag(given)


def test_one_string_is_no_stream(tagger):
    with pytest.raises(TypeError, match="several texts"):
        tagger.tag_stream("Anna")


def test_a_data_set_gains_a_column_even_if_its_first_batch_has_no_entities(tagger):
    rows = Dataset.from_dict({"body": TEXTS, "entities": [1, 2, 3]})
    expected = [
        {"body": text, "source_entities": n, "entities": tagger.tag([text])[0]} for n, text in enumerate(TEXTS, 1)
    ]
    assert tagger.tag(rows, column="body", batch_size=1, writer_batch_size=1).to_list() == expected
    assert tagger.tag(DatasetDict(test=rows.with_format("pandas")), column="body")["test"].to_list() == expected
    assert list(tagger.tag(rows.to_iterable_dataset(), column="body")) == expected
    with pytest.raises(UserError, match="one of body, entities"):
        tagger.tag(rows)


def test_a_model_on_a_gpu_forks_no_workers(tagger, monkeypatch):
    rows, tagged = Dataset.from_dict({"text": TEXTS}), []
    tagger.backend.is_on_cpu = False
    monkeypatch.setattr(columns, "_tag_batch", lambda texts, tag: tagged.extend(texts) or {"entities": tag(texts)})
    assert tagger.tag(rows, num_proc=2)["entities"] == tagger.tag(TEXTS) and tagged == TEXTS


def test_a_data_set_is_tagged_once_for_each_model(tmp_path, monkeypatch):
    Dataset.from_dict({"text": TEXTS}).save_to_disk(tmp_path)
    first, other = (Tagger.from_pretrained(STORED / name) for name in ("run/best", "run/wechsel"))
    files = [tagger.tag(load_from_disk(tmp_path)).cache_files for tagger in (first, other)]
    monkeypatch.setattr(Tagger, "probabilities", None)
    assert first.tag(load_from_disk(tmp_path)).cache_files == files[0] != files[1]


def test_a_new_export_in_the_same_folder_has_another_fingerprint(tmp_path):
    before = Tagger.from_pretrained(shutil.copytree(STORED / "export", tmp_path / "model"))
    shutil.copyfile(STORED / "export" / "model.onnx", tmp_path / "model" / "model.onnx")
    assert Hasher.hash(before) != Hasher.hash(Tagger.from_pretrained(tmp_path / "model"))


def test_workers_agree_with_one_process_and_the_fingerprint_outlasts_use_and_process():
    taggers = [Tagger.from_pretrained(STORED / model) for model in MODELS]
    assert all(tagger.tag("Anna Kowalska mieszka w Krakowie.") for tagger in taggers)
    command = [sys.executable, "-c", IN_ANOTHER_PROCESS, *(STORED / model for model in MODELS)]
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    printed = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, timeout=200, check=True).stdout
    assert printed.decode().split() == list(map(Hasher.hash, taggers))
    assert len(set(printed.split())) == len(MODELS)
