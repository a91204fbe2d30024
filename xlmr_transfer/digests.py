"""Digests of files and of data, for the key of whatever is made from them."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def json_digest(items: Iterable[object]) -> str:
    hasher = hashlib.sha256()
    for item in items:
        hasher.update(json.dumps(item, sort_keys=True).encode())
    return hasher.hexdigest()


def file_digest(path: Path) -> str:
    """Remembered while the file stays as it is: a fastText model has gigabytes, and every arm asks."""
    status = path.stat()
    return _digest(path.resolve(), status.st_mtime_ns, status.st_size)


@cache
def _digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
