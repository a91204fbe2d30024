import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import datasets
import pytest

from tests.loopback import QuietHandler, serving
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
def github(monkeypatch, tmp_path):
    state = SimpleNamespace(files={}, requests=[], withheld=0)

    class Handler(QuietHandler):
        def do_GET(self):
            state.requests.append(self.path)
            if self.path not in state.files:
                return self.answer(status=404)
            body = state.files[self.path]
            return self.answer(body[: len(body) - state.withheld], headers={"Content-Length": str(len(body))})

    with serving(Handler) as state.address:
        monkeypatch.delenv("XLMR_TRANSFER_DATA")
        monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(download, "GITHUB_TREE", state.address + "/{repository}/{commit}.tar.gz")
        monkeypatch.setattr(download, "GITHUB_FILE", state.address + "/{repository}/{commit}/{path}")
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
    ],
)
def test_an_entry_asks_for_its_published_file(github, name, source, path):
    github.files[f"/{source.repository}/{source.commit}/{path}"] = b"Anna B-PER\nsleeps O\n"
    assert [row["tokens"] for rows in load_corpus(name).values() for row in rows] == [["Anna", "sleeps"]]


@pytest.mark.parametrize(
    ("name", "path"), [("germeval2014:de", "germeval2014/NER-de-dev.tsv"), ("uner:de", "uner/UNER_German-PUD/de_pud")]
)
def test_a_corpus_with_no_pinned_address_asks_for_the_data_folder(github, name, path):
    with pytest.raises(UserError, match=f"no pinned address.*XLMR_TRANSFER_DATA.*{path}"):
        load_corpus(name)
    assert github.requests == []


def test_with_no_data_folder_wikiann_comes_from_the_hub(monkeypatch):
    features = datasets.Features(
        tokens=datasets.List(datasets.Value("string")),
        ner_tags=datasets.List(datasets.ClassLabel(names=["O", "B-PER", "I-PER"])),
    )
    rows = datasets.Dataset.from_dict({"tokens": [["Anna", "śpi"]], "ner_tags": [[1, 0]]}, features)
    hub = {("unimelb-nlp/wikiann", "pl"): datasets.DatasetDict(train=rows)}
    monkeypatch.delenv("XLMR_TRANSFER_DATA")
    monkeypatch.setattr(datasets, "load_dataset", lambda *name: hub[name])
    (row,) = load_corpus("wikiann:pl")["train"]
    assert (row["lang"], row["tokens"], row["ner_tags"]) == ("pl", ["Anna", "śpi"], [1, 0])


def test_a_failure_at_the_hub_names_the_cure(monkeypatch):
    def unreachable(*_):
        raise ConnectionError("no route")

    monkeypatch.delenv("XLMR_TRANSFER_DATA")
    monkeypatch.setattr(datasets, "load_dataset", unreachable)
    with pytest.raises(UserError, match=r"unimelb-nlp/wikiann: no route.*XLMR_TRANSFER_DATA"):
        load_corpus("wikiann:pl")


@pytest.mark.parametrize(
    ("files", "withheld", "cause"),
    [({}, 0, "404"), ({TREE: SLAVICNER}, 10, "10 bytes early"), ({TREE: b"<html>Sign in</html>"}, 0, "opened")],
)
def test_a_failed_download_names_the_cure_and_leaves_nothing_behind(github, files, withheld, cause):
    github.files, github.withheld = files, withheld
    with pytest.raises(UserError, match=f"{github.address}{TREE}.*{cause}.*XLMR_TRANSFER_DATA.*--demo"):
        load_corpus("slavicner:pl")
    github.files, github.withheld = {TREE: SLAVICNER}, 0
    assert len(load_corpus("slavicner:pl")["train"]) == 1


def test_a_data_folder_that_lacks_the_corpus_does_not_fall_back_to_a_download(github, monkeypatch, tmp_path):
    github.files[TREE] = SLAVICNER
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(tmp_path))
    with pytest.raises(UserError, match="slavicner is missing"):
        load_corpus("slavicner:pl")
    assert github.requests == []


def test_with_no_network_the_recipe_stops_with_one_line_before_torch_loads(tmp_path):
    with serving(QuietHandler) as closed:
        pass
    program = (
        "import atexit, runpy, sys; from xlmr_transfer.corpora import download\n"
        f"download.GITHUB_FILE = download.GITHUB_TREE = '{closed}/{{repository}}'\n"
        "atexit.register(lambda: print('torch' in sys.modules))\n"
        f"runpy.run_path({str(RECIPE)!r}, run_name='__main__')"
    )
    environment = os.environ | {"XLMR_TRANSFER_DATA": "", "HF_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, cwd=tmp_path, capture_output=True, text=True
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "False\n")
    assert closed in line and "XLMR_TRANSFER_DATA" in line and "--demo" in line
