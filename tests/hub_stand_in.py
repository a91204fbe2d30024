"""Enough of the Hub, on the loopback interface, for the real client to upload to."""

import base64
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import datasets
from huggingface_hub import RepoCard, constants, set_client_factory
from huggingface_hub.utils import httpx
from huggingface_hub.utils._http import default_client_factory

from tests.loopback import QuietHandler, serving

USER = "ada"
WRITE_TOKEN, READ_TOKEN = "hf_" + "w" * 34, "hf_" + "r" * 34
_NO_REPOSITORY = {"error": "no such repository"}
_REPO = r"/api/(model|dataset)s/([^/]+/[^/]+)"


@dataclass
class Repository:
    private: bool = False
    files: dict[str, bytes] = field(default_factory=dict)

    def copy_to(self, folder):
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return str(folder)


class Hub:
    def __init__(self):
        self.address = ""
        self.repositories = {}  # by kind and id
        self.large_files = {}
        self.requests = []
        self.token = ""  # of the last request
        self.broken = None  # the name of a step that fails

    def whoami(self, body):
        role = "write" if self.token == WRITE_TOKEN else "read"
        orgs = [{"name": "lab", "roleInOrg": "write"}, {"name": "library", "roleInOrg": "read"}]
        return 200, {"name": USER, "orgs": orgs, "auth": {"accessToken": {"role": role}}}

    def create(self, body):
        asked = json.loads(body)
        kind, repo = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        if asked["organization"] != USER:
            return 403, {"error": "not your namespace"}
        status = 409 if (kind, repo) in self.repositories else 200
        self.repositories.setdefault((kind, repo), Repository(asked.get("visibility") == "private"))
        return status, {"url": f"{self.address}/{'datasets/' * (kind == 'dataset')}{repo}"}

    def info(self, body, kind, repo):
        if (kind, repo) not in self.repositories:
            return 404, _NO_REPOSITORY
        return 200, {"id": repo, "private": self.repositories[kind, repo].private, "sha": "0" * 40}

    def may_write(self, body, kind, repo):
        return (200, {}) if repo.startswith(f"{USER}/") else (403, {"error": "not your repository"})

    def tree(self, body, kind, repo):
        files = self.repositories[kind, repo].files
        return 200, [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]

    def validate(self, body):
        """The rules that make the Hub refuse a card."""
        data = RepoCard(json.loads(body)["content"]).data
        results = [result for model in data.get("model-index", []) for result in model["results"]]
        ids = [data.get("base_model", "none"), *data.get("datasets", []), *(row["dataset"]["type"] for row in results)]
        splits = [entry["split"] for config in data.get("configs", []) for entry in config["data_files"]]
        rules = {r"([\w-]+/)?[\w.-]+": ids, "[a-z]{2,3}": data.get("language", []), r"\w+": splits}
        if data.get("license") == "other":
            rules["[a-z0-9.-]+"] = [data.get("license_name")]
        errors = [
            {"message": f"{value!r} is not valid"}
            for pattern, values in rules.items()
            for value in values
            if not (isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII))
        ]
        return 400 if errors else 200, {"errors": errors}

    def preupload(self, body, kind, repo):
        names = [file["path"] for file in json.loads(body)["files"]]
        modes = {name: "lfs" if name.endswith((".safetensors", ".parquet")) else "regular" for name in names}
        return 200, {"files": [{"path": name, "uploadMode": modes[name], "shouldIgnore": False} for name in names]}

    def batch(self, body):
        objects = json.loads(body)["objects"]
        for item in objects:
            if item["oid"] not in self.large_files:
                item["actions"] = {"upload": {"href": f"{self.address}/lfs/{item['oid']}"}}
        return 200, {"objects": objects}

    def put(self, body, oid):
        self.large_files[oid] = body
        return 200, {}

    def commit(self, body, kind, repo):
        files = self.repositories[kind, repo].files
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.large_files[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]
        return 200, {"commitUrl": f"{self.address}/{repo}/commit/{'0' * 40}", "commitOid": "0" * 40}

    def respond(self, path, token, body):
        self.token = token
        readers, writers = (READ_TOKEN, WRITE_TOKEN), (WRITE_TOKEN,)
        routes = [
            ("/api/whoami-v2", self.whoami, readers),
            ("/api/repos/create", self.create, writers),
            ("/api/validate-yaml", self.validate, readers),
            (_REPO, self.info, readers),
            (f"{_REPO}/auth-check/write", self.may_write, writers),
            (f"{_REPO}/tree/main", self.tree, readers),
            (f"{_REPO}/preupload/main", self.preupload, writers),
            (r".+\.git/info/lfs/objects/batch", self.batch, writers),
            (r"/lfs/(\w+)", self.put, None),
            (f"{_REPO}/commit/main", self.commit, writers),
        ]
        for pattern, step, tokens in routes:
            if match := re.fullmatch(pattern, path):
                self.requests.append(step.__name__)
                if tokens and token not in tokens:
                    return 403 if token in readers else 401, {"error": "not with this token"}
                # A status that the client does not retry, with its pauses.
                return (
                    (507, {"error": "out of\nspace"}) if step.__name__ == self.broken else step(body, *match.groups())
                )
        return 404, {"error": "no such page"}


@contextmanager
def standing_in(monkeypatch, home, handler=None):
    """Yields a `Hub`, which is all that the client can reach meanwhile. The user is logged in."""
    hub = Hub()

    class Handler(QuietHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            token = self.headers.get("Authorization", "").removeprefix("Bearer ")
            status, reply = hub.respond(self.path.partition("?")[0], token, body)
            code = {"X-Error-Code": "RepoNotFound"} if reply == _NO_REPOSITORY else {}
            self.answer(json.dumps(reply).encode(), status, {"Content-Type": "application/json"} | code)

        do_POST = do_PUT = do_GET

    def stay_here(request):
        assert str(request.url).startswith(f"{hub.address}/"), f"a test tried to reach {request.url}"

    with serving(handler or Handler) as hub.address:
        # The client reads its environment once, on import.
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(home / "token"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)  # Xet has a client of its own
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
        monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", home / "datasets")
        for variable in ("HUGGING_FACE_HUB_TOKEN", "HF_OIDC_RESOURCE"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
        set_client_factory(lambda: httpx.Client(event_hooks={"request": [stay_here]}, trust_env=False))
        try:
            yield hub
        finally:
            set_client_factory(default_client_factory)
