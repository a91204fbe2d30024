"""The digest of a file, for the key of whatever is made from it."""

import hashlib
from functools import cache
from pathlib import Path


def file_digest(path: Path) -> str:
    """Remembered while the file stays as it is: a fastText model has gigabytes, and every arm asks."""
    status = path.stat()
    return _digest(path.resolve(), status.st_mtime_ns, status.st_size)


@cache
def _digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
