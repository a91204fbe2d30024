"""We replace or delete only what we wrote and nobody has changed. A hidden record in each folder tells which."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xlmr_transfer.digests import file_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.files import DRAFTS, atomic, move_over, read_versioned, workspace, write_json
from xlmr_transfer.unrecorded import recognised

RECORD_FILE, _FORMAT = ".xlmr_transfer", 1
_NOBODYS = (RECORD_FILE, ".DS_Store", "Thumbs.db")  # the last two appear when a folder is only looked at

# For each file, the digests that it may have. One that is being replaced has two, so a killed process disowns neither.
Record = dict[str, list[str]]


def _record(folder: Path) -> Record:
    if (folder / RECORD_FILE).is_file():
        return read_versioned(folder / RECORD_FILE, _FORMAT)["files"]
    return _digests(folder, recognised(folder))


def _digests(folder: Path, names: Iterable[str]) -> Record:
    return {name: [file_digest(folder / name)] for name in names}


def _write_record(folder: Path, record: Record) -> None:
    write_json(folder / RECORD_FILE, {"format": _FORMAT, "files": record})


def _names(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(
        path.as_posix() for path in paths if path.name not in _NOBODYS and not path.parts[0].startswith(DRAFTS)
    )


def _has_digest(path: Path, digests: Collection[str]) -> bool:
    return bool(digests) and path.is_file() and file_digest(path) in digests


def is_ours(path: Path) -> bool:
    return _has_digest(path, _record(path.parent).get(path.name, ()))


def check_ours(folder: Path, names: Iterable[str] | None = None) -> None:
    """Refuse unless these files, or else all that the folder holds, are absent or as we wrote them."""
    if folder.is_file():
        raise UserError(f"{folder} is a file, and a folder is needed. Choose another name.")
    if names is None and folder.resolve() == Path.cwd():
        raise UserError(f"{folder} is the working folder, which cannot be replaced. Name a new folder.")
    record = _record(folder)
    for name in _names(folder) if names is None else names:
        if (folder / name).exists() and not _has_digest(folder / name, record.get(name, ())):
            why = "was changed after xlmr_transfer wrote it" if name in record else "was not written by xlmr_transfer"
            raise UserError(f"{folder / name} {why}, and would be lost. Move it away, or choose another folder.")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a draft folder, which takes the place of the whole of `folder` at once."""
    check_ours(folder)
    with atomic(folder, folder=True) as draft:
        yield draft
        _write_record(draft, _digests(draft, _names(draft)))
        check_ours(folder)  # the draft may have taken minutes


@contextmanager
def updating(folder: Path, outdated: Iterable[str] = ()) -> Iterator[Path]:
    """Yield a draft folder, whose files then move into `folder`. Of the other files there, only `outdated` ones go."""
    check_ours(folder, ())
    with workspace(folder, folder) as draft:
        yield draft
        drafted = _digests(draft, _names(draft))
        # A file that is there already stays whose it was.
        new = [name for name, digests in drafted.items() if not _has_digest(folder / name, digests)]
        dropped = [name for name in outdated if name not in drafted]
        check_ours(folder, [*new, *dropped])
        replaced = _digests(folder, (name for name in new if (folder / name).exists()))
        _write_record(folder, _record(folder) | {name: drafted[name] + replaced.get(name, []) for name in new})
        for name in dropped:
            (folder / name).unlink(missing_ok=True)
        for name in new:
            (folder / name).parent.mkdir(exist_ok=True)
            move_over(draft / name, folder / name)
