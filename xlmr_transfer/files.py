"""Writing files and folders so that each is complete or absent, whenever the process dies and whoever else writes."""

import json
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from safetensors import SafetensorError

from xlmr_transfer.errors import UserError, first_line

DRAFTS = ".xlmr-draft-"  # how their names begin
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@contextmanager
def workspace(folder: Path, target: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, for this caller alone, in which to prepare `target`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _sweep(folder.resolve())
        with _holding(folder / f"{DRAFTS}{secrets.token_hex(4)}") as place:
            place.mkdir(mode=0o700)
            yield place
    except (OSError, SafetensorError) as error:
        raise UserError(
            f"cannot write {target}: {first_line(error)}. Free some space or check the path, "
            "then repeat the command; finished work is kept."
        ) from error


@contextmanager
def _holding(place: Path) -> Iterator[Path]:
    """Lock a workspace, and delete it afterwards. The lock shows that its process lives, on whatever machine."""
    from filelock import FileLock  # it would double the time that --help takes

    lock = FileLock(f"{place}.lock", timeout=0)
    lock.acquire()
    try:
        yield place
    finally:
        shutil.rmtree(place, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


@cache
def _sweep(folder: Path) -> None:
    """Delete the workspaces of processes that were killed. Once is enough, and a folder may get thousands of files."""
    for place in folder.glob(DRAFTS + "[0-9a-f]" * 8):
        with suppress(OSError), _holding(place):
            pass


@contextmanager
def atomic(target: Path, *, folder: bool = False) -> Iterator[Path]:
    """Yield a draft path, which takes the place of `target` only if the block ends without an error."""
    real = target.resolve()
    with workspace(real.parent, target) as place:
        draft = place / "new"
        if folder:
            draft.mkdir()
        yield draft
        move_over(draft, real)


def move_over(draft: Path, target: Path) -> None:
    """Whatever is replaced passes on its mode and its owner. An old folder ends up beside the draft."""
    for path in [*draft.rglob("*"), draft]:
        if (old := target / path.relative_to(draft)).exists():
            with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no such call
                os.chown(path, old.stat().st_uid, old.stat().st_gid)
            with suppress(OSError):  # some file systems have no modes
                shutil.copymode(old, path)
    if draft.is_dir() and target.is_dir():
        target.rename(draft.with_name("old"))
    draft.replace(target)


@contextmanager
def output_file(path: Path | None) -> Iterator[BinaryIO]:
    """Where a command writes its result: the file that the user named, or standard output."""
    if path is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as file:
            yield file
    else:
        with atomic(path) as draft, draft.open("wb") as file:
            yield file


def write_json(path: Path, value: Any, *, indent: int | None = 1) -> None:
    with atomic(path) as draft:
        draft.write_text(json.dumps(value, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is not valid JSON: {error}. Restore the file or delete it.") from error


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """One of our JSON files, of any `format` up to `version`, less that key."""
    content = read_json(path)
    if not isinstance(content, dict) or content.pop("format", None) not in range(1, version + 1):
        raise UserError(f"{path} is no file of ours of format {version}. If it is newer, upgrade xlmr_transfer.")
    return content


def json_text(value: Any) -> str:
    """Readable in any script, and one line even to a reader that also breaks at Unicode's line separators."""
    return json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS)
