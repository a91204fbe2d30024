"""Published files: from the user's data folder if it has them, or else from a pinned address into the cache."""

import json
import os
import shutil
import tarfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from filelock import FileLock
from huggingface_hub import cached_assets_path, constants
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import httpx

from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import atomic

DATA_VARIABLE = "XLMR_TRANSFER_DATA"
OFFLINE_VARIABLE = "XLMR_TRANSFER_OFFLINE"
GITHUB_FILE = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
GITHUB_TREE = "https://github.com/{repository}/archive/{commit}.tar.gz"
GITHUB_LISTING = "https://api.github.com/repos/{repository}/contents/{path}?ref={commit}"
_SECONDS_BETWEEN_TRIES = (1, 2, 4)


def in_data_folder(*parts: str) -> Path | None:
    root = os.environ.get(DATA_VARIABLE)
    return Path(root, *parts) if root and Path(root, *parts).exists() else None


def refuse_if_offline(address: str, local: Path) -> None:
    if os.environ.get(OFFLINE_VARIABLE, "0") not in ("", "0"):
        raise UserError(
            f"{local} is missing, and {OFFLINE_VARIABLE} is set. Unset it to download {address}, set {DATA_VARIABLE} "
            "to a folder that holds a copy, or try a recipe with --demo."
        )


def fetch(address: str, folder: str, name: str) -> Path:
    """The local copy of `address`, which in a data folder is `folder/name`."""
    return in_data_folder(folder, name) or _cached(
        address, Path(folder, name), _cache(folder, address) / Path(name).name
    )


def _cache(folder: str, address: str) -> Path:
    return cached_assets_path(
        "xlmr_transfer", folder, quote(address, safe="")[-200:], assets_dir=constants.HF_ASSETS_CACHE
    )


def _cached(address: str, local: Path, target: Path, finish: Callable[[Path, Path], object] = Path.replace) -> Path:
    """`finish` makes `target` from the download. `local` is its place in a data folder, for messages."""
    if target.exists():
        return target
    refuse_if_offline(address, local)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    with FileLock(target.with_name(".lock")):
        try:
            if not target.exists():
                _download(address, partial)
                try:
                    finish(partial, target)
                finally:
                    partial.unlink(missing_ok=True)
        except (OSError, EOFError, ValueError, httpx.HTTPError, tarfile.TarError) as error:
            raise UserError(
                f"cannot download {address}: {first_line(error).rstrip('.')}. Try again, or set {DATA_VARIABLE} to a "
                f"folder that holds {local}, or run a recipe with --demo, which needs no data."
            ) from error
    return target


def _download(address: str, partial: Path) -> None:
    """Goes on from what an earlier command left. `http_get` retries a lost connection, but not a server's fault."""
    for pause in (*_SECONDS_BETWEEN_TRIES, None):
        try:
            with partial.open("ab") as file:
                # A range of compressed bytes would not continue the plain ones.
                http_get(address, file, resume_size=file.tell(), headers={"Accept-Encoding": "identity"})
            return
        except HfHubHTTPError as error:
            if error.response.status_code == 416 and pause is not None:  # the partial file is no part of this one
                partial.unlink()
            elif error.response.status_code < 500 or pause is None:
                raise
            else:
                time.sleep(pause)


def _unpack(archive: Path, target: Path) -> None:
    """The plain files of an archive of one tree, without that tree's own name. No link or mode is followed."""
    with tarfile.open(archive) as tar, atomic(target, folder=True) as draft:
        for member in tar:
            path = draft.joinpath(*PurePosixPath(member.name).parts[1:])
            if not path.resolve().is_relative_to(draft.resolve()):
                raise tarfile.TarError(f"{member.name} lies outside the archive's folder")
            if member.isfile() and (content := tar.extractfile(member)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)


def _keep_names(listing: Path, target: Path) -> None:
    names = [Path(entry["name"]).name for entry in json.loads(listing.read_bytes()) if entry["type"] == "file"]
    with atomic(target) as draft:
        draft.write_text(json.dumps(names))


@dataclass(frozen=True)
class GitHub:
    """A repository at one commit. In a data folder, `folder` stands for its subfolder `root`."""

    folder: str
    repository: str
    commit: str
    root: str = ""

    def _address(self, pattern: str, name: str = "") -> str:
        path = quote(f"{self.root}/{name}".strip("/"))
        return pattern.format(repository=self.repository, commit=self.commit, path=path)

    def file(self, name: str) -> Path:
        return fetch(self._address(GITHUB_FILE, name), self.folder, name)

    def tree(self) -> Path:
        """The root, with all that the repository holds."""
        if found := in_data_folder(self.folder):
            return found
        address = self._address(GITHUB_TREE)
        return _cached(address, Path(self.folder), _cache(self.folder, address) / self.folder, _unpack) / self.root

    def subfolders(self, names: Sequence[str]) -> Path:
        """The root, with the files of these folders alone. GitHub lists up to 1,000 in each."""
        if all(in_data_folder(self.folder, name) for name in names):
            return Path(os.environ[DATA_VARIABLE], self.folder)
        root = _cache(self.folder, self._address(GITHUB_FILE))
        for name in names:
            local = Path(self.folder, name)
            listing = _cached(self._address(GITHUB_LISTING, name), local, root / name / ".files.json", _keep_names)
            for file in json.loads(listing.read_bytes()):
                _cached(self._address(GITHUB_FILE, f"{name}/{file}"), local, root / name / file)
        return root


@dataclass(frozen=True)
class Unpinned:
    """Files with no address that is known to keep the right version. The user fetches them from `origin`."""

    folder: str
    origin: str

    def file(self, name: str) -> Path:
        if (path := in_data_folder(self.folder, name)) is None:
            raise UserError(
                f"{name} has no pinned address, so it is not downloaded. Get it from {self.origin}, and set "
                f"{DATA_VARIABLE} to a folder that holds it as {Path(self.folder, name)}."
            )
        return path
