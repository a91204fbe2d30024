import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.loopback import QuietHandler, serving
from tests.reading import write
from xlmr_transfer import UserError, load_corpus
from xlmr_transfer.corpora import catalog, download

RECIPE = Path(__file__).parents[2] / "recipes" / "wechsel_pl.py"
TREE = f"/SlavicNLP/SlavicNER/{catalog.SLAVICNER.commit}.tar.gz"


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"SlavicNER-commit/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


SLAVICNER = archive(
    {"raw/brexit/pl/a.txt": "Byłam w Łodzi.", "ner/brexit/pl/a.tsv": "8\t13\tŁodzi\tŁódź\tLOC\tGPE-Lodz\n"}
)


@pytest.fixture
def github(monkeypatch):
    """Each of `faults` spoils one answer: a status, or `cut` for a connection that breaks halfway."""
    state = SimpleNamespace(files={}, requests=[], faults=[], starts=[])

    class Handler(QuietHandler):
        def do_GET(self):
            state.requests.append(self.path)
            state.starts.append(start := int(self.headers.get("Range", "bytes=0-")[6:-1]))
            fault = state.faults.pop(0) if state.faults else None
            if self.path not in state.files or isinstance(fault, int):
                return self.answer(status=fault or 404)
            whole = state.files[self.path]
            body, headers = whole[start:], {"Content-Length": str(len(whole) - start)}
            if start:
                headers["Content-Range"] = f"bytes {start}-{len(whole) - 1}/{len(whole)}"
            return self.answer(body[: len(body) // 2] if fault else body, 206 if start else 200, headers)

    with serving(Handler) as state.address:
        monkeypatch.delenv("XLMR_TRANSFER_OFFLINE")
        monkeypatch.setattr("time.sleep", lambda _: None)
        monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 1)
        monkeypatch.setattr(download, "GITHUB_TREE", state.address + "/{repository}/{commit}.tar.gz")
        monkeypatch.setattr(download, "GITHUB_FILE", state.address + "/{repository}/{commit}/{path}")
        monkeypatch.setattr(download, "GITHUB_LISTING", state.address + "/{repository}/{commit}/{path}?list")
        yield state


def test_a_tree_is_downloaded_once_from_its_pinned_address(github):
    github.files[TREE] = SLAVICNER
    for _ in range(2):
        assert load_corpus("slavicner:pl")["train"][0]["tokens"] == ["Byłam", "w", "Łodzi", "."]
    assert github.requests == [TREE]


def test_a_file_is_downloaded_from_under_its_root(github):
    github.files["/owner/repository/abc/data/a%20b.txt"] = b"text"
    assert download.GitHub("folder", "owner/repository", "abc", "data").file("a b.txt").read_bytes() == b"text"


@pytest.mark.parametrize(
    ("name", "source", "path"),
    [
        ("wikigold:en", catalog.WIKIGOLD, "data/wikigold/CONLL-format/data/wikigold.conll.txt"),
        ("europeana:fr", catalog.EUROPEANA, "enp_FR.bnf.bio/enp_FR.bnf.bio"),
        ("europarl-ner:it", catalog.EUROPARL_NER, "it-europarl.test.conll02"),
        ("lang-uk", catalog.LANG_UK, "v2.0/iob/train.iob"),
        ("cnec", catalog.CNEC, "data/CNEC_2.0_konkol/dtest.conll"),
        ("ssj500k", catalog.SSJ500K, "data/datasets/ssj500k/dev_ner.conllu"),
    ],
)
def test_an_entry_asks_for_its_published_file(github, name, source, path):
    github.files[f"/{source.repository}/{source.commit}/{path}"] = b"Anna B-PER\nsleeps O\n"
    assert [row["tokens"] for rows in load_corpus(name).values() for row in rows] == [["Anna", "sleeps"]]


def test_bsnlp_fetches_the_files_of_one_language_and_no_others(github):
    topic = f"/{catalog.BSNLP.repository}/{catalog.BSNLP.commit}/data/datasets/bsnlp/asia_bibi"
    for kind, content in [("raw", "1\npl\n\n\nEwa śpi"), ("annotated", "1\nEwa\tEwa\tPER\t1\n")]:
        github.files[f"{topic}/{kind}/pl?list"] = json.dumps([{"name": "a b", "type": "file"}]).encode()
        github.files[f"{topic}/{kind}/pl/a%20b"] = content.encode()
    for _ in range(2):
        assert load_corpus("bsnlp-2019:pl@all")["all"]["ner_tags"][:] == [[1, 0]]
    assert github.requests == list(github.files)


def test_a_download_outlasts_a_servers_fault_and_a_broken_connection(github):
    github.files, github.faults = {"/a": b"12345678"}, [503, "cut", "cut"]
    assert download.fetch(f"{github.address}/a", "folder", "a").read_bytes() == b"12345678"
    assert github.starts == [0, 0, 4, 6]


@pytest.mark.parametrize(("faults", "starts"), [([], [4]), ([416], [4, 0])])
def test_the_next_command_goes_on_where_a_failed_one_stopped(github, faults, starts):
    github.files, github.faults = {"/a": b"12345678"}, ["cut", *[500] * 4]
    with pytest.raises(UserError, match="500"):
        download.fetch(f"{github.address}/a", "folder", "a")
    github.faults, github.starts = faults, []
    assert download.fetch(f"{github.address}/a", "folder", "a").read_bytes() == b"12345678"
    assert github.starts == starts


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "404"), ({TREE: b"<html>Sign in</html>"}, "opened"), ({TREE: archive({"../escaped": ""})}, "outside")],
)
def test_a_failed_download_names_the_cure_and_leaves_nothing_behind(github, tmp_path, files, cause):
    github.files = files
    with pytest.raises(UserError, match=f"{github.address}{TREE}.*{cause}.*XLMR_TRANSFER_DATA.*--demo"):
        load_corpus("slavicner:pl")
    github.files = {TREE: SLAVICNER}
    assert len(load_corpus("slavicner:pl")["train"]) == 1 and not list(tmp_path.rglob("escaped"))


def test_only_what_the_data_folder_lacks_is_downloaded(github, monkeypatch, tmp_path):
    github.files[TREE] = SLAVICNER
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(write(tmp_path, {"wikigold/wikigold.conll.txt": "Ewa B-PER\n"})))
    assert load_corpus("slavicner:pl@train", "wikigold@all").num_rows == {"train": 1, "all": 1}
    assert github.requests == [TREE]


@pytest.mark.parametrize("name", ["slavicner:pl", "bsnlp-2017:pl", "uner:de"])
def test_offline_nothing_is_asked_for(github, monkeypatch, name):
    monkeypatch.setenv("XLMR_TRANSFER_OFFLINE", "1")
    with pytest.raises(UserError, match="is missing, and XLMR_TRANSFER_OFFLINE is set"):
        load_corpus(name)
    assert github.requests == []


def test_with_no_network_the_recipe_stops_with_the_cure_before_torch_loads(tmp_path):
    with serving(QuietHandler) as closed:
        pass
    program = (
        "import atexit, runpy, sys, time; time.sleep = lambda _: None; from xlmr_transfer.corpora import download\n"
        f"download.GITHUB_FILE = download.GITHUB_TREE = '{closed}/{{repository}}'\n"
        "atexit.register(lambda: print('torch' in sys.modules))\n"
        f"runpy.run_path({str(RECIPE)!r}, run_name='__main__')"
    )
    environment = os.environ | {"XLMR_TRANSFER_OFFLINE": "", "HF_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, cwd=tmp_path, capture_output=True, text=True
    )
    *retries, line = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "False\n")
    assert retries and "Traceback" not in done.stderr
    assert closed in line and "XLMR_TRANSFER_DATA" in line and "--demo" in line
