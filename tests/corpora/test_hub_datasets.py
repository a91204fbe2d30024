import hashlib
import io
import json
from urllib.parse import unquote

import datasets
import pytest

from tests.hub_stand_in import standing_in
from tests.loopback import QuietHandler
from tests.reading import opened, pairs
from xlmr_transfer import UserError, load_corpus
from xlmr_transfer.corpora.catalog import WIKIANN_COMMIT

CONVERTED = "refs/convert/parquet"
NAMES = ["O", "B-PER"]


def parquet(word):
    file = io.BytesIO()
    datasets.Dataset.from_dict({"tokens": [[word, "śpi"]], "tags": [[1, 0]]}).to_parquet(file)
    return file.getvalue()


@pytest.fixture
def script(monkeypatch, tmp_path):
    """The files of each revision of `owner/old`, which is a loading script."""
    revisions = {
        "main": {"README.md": b"---\nlicense:\n- cc-by-4.0\n---\n", "old.py": b"raise SystemExit"},
        CONVERTED: {},
    }
    commits = {name: hashlib.sha1(name.encode()).hexdigest() for name in revisions}

    class Handler(QuietHandler):
        def do_GET(self):
            path = unquote(self.path.partition("?")[0])
            for revision, files in revisions.items():
                if path == f"/api/datasets/owner/old/tree/{revision}":
                    tree = [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in files]
                    return self.answer(json.dumps(tree).encode())
                for name, body in files.items():
                    if path in (f"/datasets/owner/old/resolve/{at}/{name}" for at in (revision, commits[revision])):
                        headers = {"X-Repo-Commit": commits[revision], "ETag": hashlib.sha1(body).hexdigest()}
                        return self.answer(body, headers=headers)
            return self.answer(status=404, headers={"X-Error-Code": "RepoNotFound"})

        do_HEAD = do_GET

    with standing_in(monkeypatch, tmp_path, Handler) as hub:
        monkeypatch.setattr(datasets.config, "HF_ENDPOINT", hub.address)
        files = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        yield revisions[CONVERTED]


def test_a_loading_script_gives_its_converted_files_and_its_cards_licence(script):
    script |= {"old/train/0000.parquet": parquet("Ewa"), "old/test/0000.parquet": parquet("Ola"), ".gitattributes": b""}
    corpus = opened("owner/old:pl", tag_names=NAMES)
    assert pairs(corpus) == ["Ola/B-PER śpi", "Ewa/B-PER śpi"] and list(corpus.splits) == ["test", "train"]
    assert corpus.licence == "cc-by-4.0"


def test_its_configs_are_never_mixed(script):
    script |= {"pl/train/0000.parquet": parquet("Ewa"), "cs/train/0000.parquet": parquet("Eva")}
    assert pairs(opened("owner/old:cs", tag_names=NAMES)) == ["Eva/B-PER śpi"]
    with pytest.raises(UserError, match="name a config of owner/old after a colon: cs, pl"):
        opened("owner/old", tag_names=NAMES)


def test_a_name_that_the_hub_lacks_is_named(script):
    with pytest.raises(UserError, match=r"owner/other is no file here, and the Hub .* doesn.t exist"):
        opened("owner/other")


def test_wikiann_comes_from_its_pinned_revision_unless_offline(monkeypatch):
    hub = {("unimelb-nlp/wikiann", "pl", WIKIANN_COMMIT): load_corpus("starter:pl")}
    monkeypatch.setattr(datasets, "load_dataset", lambda *name, revision: hub[*name, revision])
    with pytest.raises(UserError, match="XLMR_TRANSFER_OFFLINE"):
        load_corpus("wikiann:pl")
    monkeypatch.delenv("XLMR_TRANSFER_OFFLINE")
    assert load_corpus("wikiann:pl").num_rows == {"train": 140, "validation": 30, "test": 30}
