"""The stage cache: one folder for each piece of work, named for all that it depends on, complete or absent."""

import shutil
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlmr_transfer.digests import json_digest
from xlmr_transfer.files import atomic
from xlmr_transfer.processes import is_main_process, wait_for_everyone
from xlmr_transfer.training.tracking import Track

WEIGHTS_FILE = "weights.safetensors"
_UNFINISHED = ".unfinished.safetensors"
_ANY_KEY = "*-" + "[0-9a-f]" * 16  # whatever else lies in a folder called stages is the user's

# Raise a kind's version, from 1, when its code changes what it writes; its stages and all later ones are then redone.
_VERSIONS = {"train": 4, "tags": 4}


def stage_key(kind: str, *inputs: Any) -> str:
    return f"{kind}-{json_digest([kind, _VERSIONS.get(kind, 1), inputs])[:16]}"


@dataclass(frozen=True)
class Stages:
    root: Path
    track: Track | None = None  # hears of every training step
    _checks: list[Callable[[], None]] = field(default_factory=list, compare=False)

    @contextmanager
    def before_any_work(self, check: Callable[[], None]) -> Iterator[None]:
        """Inside it, `check` is called whenever a stage turns out to be missing, and may refuse."""
        self._checks.append(check)
        try:
            yield
        finally:
            self._checks.pop()

    def path(self, key: str) -> Path:
        return self.root / key

    def checkpoint(self, key: str) -> Path:
        """Where training that is under way keeps its state."""
        return self.root / f"{key}{_UNFINISHED}"

    def drop_weights(self, keys: Iterable[str]) -> None:
        """Logs and tags stay, so the scores need no new training."""
        wait_for_everyone()
        if is_main_process():
            for key in keys:
                (self.path(key) / WEIGHTS_FILE).unlink(missing_ok=True)
        wait_for_everyone()

    def keep_only_weights(self, keys: Collection[str]) -> None:
        """Drop all others, with the checkpoints of training that was given up."""
        if is_main_process():
            for checkpoint in self.root.glob(f"{_ANY_KEY}{_UNFINISHED}"):
                checkpoint.unlink()
        stored = (path.parent.name for path in self.root.glob(f"{_ANY_KEY}/{WEIGHTS_FILE}"))
        self.drop_weights(key for key in stored if key not in keys)

    def clear(self) -> None:
        wait_for_everyone()
        if is_main_process():
            for folder in self.root.glob(f"{_ANY_KEY}/"):
                shutil.rmtree(folder)

    def has(self, key: str, file: str = "") -> bool:
        """The same answer on every process: none goes on, and so none writes, until all have looked."""
        found = (self.path(key) / file).exists()
        wait_for_everyone()
        if not found and not file:
            for check in self._checks:
                check()
        return found

    def write(self, key: str, fill: Callable[[Path], object]) -> Path:
        """The main process fills the folder, while the others wait."""
        if is_main_process():
            with atomic(self.path(key), folder=True) as draft:
                fill(draft)
        wait_for_everyone()
        return self.path(key)

    def ensure(self, key: str, fill: Callable[[Path], object]) -> Path:
        return self.path(key) if self.has(key) else self.write(key, fill)

    def table(self, key: str, schema: pa.Schema, rows: Iterator[dict[str, Any]]) -> pa.Table:
        """A memory-mapped table. If it is missing, all processes go through `rows` together, and one writes."""

        def fill(folder: Path) -> None:
            with pa.ipc.new_file(str(folder / "rows.arrow"), schema) as writer:
                while batch := list(islice(rows, 2048)):
                    writer.write_batch(pa.RecordBatch.from_pylist(batch, schema))

        if not self.has(key):
            if not is_main_process():
                deque(rows, maxlen=0)
            self.write(key, fill)
        return pa.ipc.open_file(pa.memory_map(str(self.path(key) / "rows.arrow"))).read_all()
