"""Writing files and folders so that each is complete or absent, whenever the process dies."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from safetensors import SafetensorError

from xlmr_transfer.errors import UserError, first_line

_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there. A folder never lies half deleted under its own name."""
    doomed = path.with_name(f".{path.name}.doomed")
    shutil.rmtree(doomed, ignore_errors=True)
    if path.is_dir():
        shutil.rmtree(path.rename(doomed))
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(target: Path, *, folder: bool = False) -> Iterator[Path]:
    """Yield a draft path, which takes the place of `target` only if the block ends without an error."""
    draft = target.absolute().with_name(f".{target.absolute().name}.draft")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        remove(draft)
        if folder:
            draft.mkdir()
        yield draft
        if folder:
            remove(target)
        draft.replace(target)
    except (OSError, SafetensorError) as error:
        raise UserError(
            f"cannot write {target}: {first_line(error)}. Free some space or check the path, "
            "then repeat the command; finished work is kept."
        ) from error
    finally:
        if draft.exists():
            remove(draft)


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
        with atomic(path.resolve()) as draft, draft.open("wb") as file:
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
    """One of our JSON files, less the `format` that it has been checked for."""
    content = read_json(path)
    if not isinstance(content, dict) or content.pop("format", None) != version:
        raise UserError(f"{path} is no results file of format {version}. If it is newer, upgrade xlmr_transfer.")
    return content


def json_text(value: Any) -> str:
    """Readable in any script, and one line even to a reader that also breaks at Unicode's line separators."""
    return json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS)
