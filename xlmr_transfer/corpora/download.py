"""Published files: from a pinned address into the Hugging Face cache, or from the user's data folder."""

import http.client
import os
import shutil
import tarfile
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import datasets
from filelock import FileLock
from huggingface_hub import cached_assets_path
from tqdm.auto import tqdm

from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import atomic

DATA_VARIABLE = "XLMR_TRANSFER_DATA"
GITHUB_FILE = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
GITHUB_TREE = "https://github.com/{repository}/archive/{commit}.tar.gz"
_TIMEOUT_SECONDS = 8


def has_data_folder() -> bool:
    return bool(os.environ.get(DATA_VARIABLE))


def fetch(address: str, folder: str, name: str, *, unpack: bool = False) -> Path:
    """The local copy of `address`, which in a data folder is `folder/name`.

    With `unpack` the address is a tar archive of one tree, and the result is that tree.
    """
    if root := os.environ.get(DATA_VARIABLE):
        path = Path(root, folder, name)
        if not path.exists():
            raise UserError(
                f"{path} is missing. Put a copy of {address} there, unset {DATA_VARIABLE} to download it, "
                "or try a recipe with --demo."
            )
        return path
    cache = cached_assets_path("xlmr_transfer", namespace=folder, subfolder=quote(address, safe="")[-200:])
    target = cache / Path(folder, name).name
    with FileLock(cache / ".lock"):
        if not target.exists():
            with atomic(target) as draft, tempfile.TemporaryDirectory(dir=cache) as scratch:
                download = Path(scratch, "download")
                try:
                    _download(address, download)
                    shutil.move(_unpack(download) if unpack else download, draft)
                except (OSError, EOFError, http.client.HTTPException, tarfile.TarError) as error:
                    raise UserError(
                        f"cannot download {address}: {first_line(error)}. Try again, or set {DATA_VARIABLE} to a "
                        f"folder that holds {Path(folder, name)}, or run a recipe with --demo, which needs no data."
                    ) from error
    return target


def _download(address: str, path: Path) -> None:
    with urllib.request.urlopen(address, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        with tqdm.wrapattr(file, "write", total=response.length, desc=address.split("/")[-1], delay=2) as bar:
            shutil.copyfileobj(response, bar)
        if response.length:  # what the server promised and did not send
            raise EOFError(f"the connection closed {response.length:,} bytes early")


def _unpack(archive: Path) -> Path:
    with tarfile.open(archive) as tar:
        tar.extractall(archive.with_name("unpacked"), filter="data")
    return next(archive.with_name("unpacked").iterdir())


@dataclass(frozen=True)
class GitHub:
    """A repository at one commit. In a data folder, `folder` stands for its subfolder `root`."""

    folder: str
    repository: str
    commit: str
    root: str = ""

    def file(self, name: str) -> Path:
        path = quote(f"{self.root}/{name}".lstrip("/"))
        return fetch(GITHUB_FILE.format(repository=self.repository, commit=self.commit, path=path), self.folder, name)

    def tree(self) -> Path:
        address = GITHUB_TREE.format(repository=self.repository, commit=self.commit)
        tree = fetch(address, self.folder, "", unpack=True)
        return tree if has_data_folder() else tree / self.root


@dataclass(frozen=True)
class Unpinned:
    """Files with no address that is known to keep the right version. The user fetches them from `origin`."""

    folder: str
    origin: str

    def file(self, name: str) -> Path:
        path = Path(os.environ.get(DATA_VARIABLE, ""), self.folder, name)
        if not (has_data_folder() and path.exists()):
            raise UserError(
                f"{name} has no pinned address, so it is not downloaded. Get it from {self.origin}, and set "
                f"{DATA_VARIABLE} to a folder that holds it as {Path(self.folder, name)}."
            )
        return path


def hub_dataset(repository: str, config: str, folder: str) -> datasets.DatasetDict:
    """The splits of a data set on the Hub, which in a data folder is `folder`."""
    try:
        return datasets.load_dataset(repository, config)
    except (OSError, ValueError) as error:
        raise UserError(
            f"cannot download {repository}: {first_line(error)}. Try again, or set {DATA_VARIABLE} to a folder "
            f"that holds {folder}."
        ) from error
