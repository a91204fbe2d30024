"""The stage cache: one folder for each piece of work, named for all that it depends on, complete or absent."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xlmr_transfer.files import atomic
from xlmr_transfer.runtime import processes

# Raise a kind's version when its code changes what it writes; its stages and all later ones are then redone.
_VERSIONS = {"start": 1, "train": 1, "edit": 1, "tags": 1, "run": 1}


def stage_key(kind: str, *inputs: Any) -> str:
    content = json.dumps([kind, _VERSIONS[kind], inputs], sort_keys=True)
    return f"{kind}-{hashlib.sha256(content.encode()).hexdigest()[:16]}"


@dataclass(frozen=True)
class Stages:
    root: Path

    def path(self, key: str) -> Path:
        return self.root / key

    def has(self, key: str, file: str = "") -> bool:
        """The same answer on every process: none goes on, and so none writes, until all have looked."""
        found = (self.path(key) / file).exists()
        processes().wait_for_everyone()
        return found

    def write(self, key: str, fill: Callable[[Path], object]) -> Path:
        """The main process fills the folder, while the others wait."""
        if processes().is_main_process:
            with atomic(self.path(key), folder=True) as draft:
                fill(draft)
        processes().wait_for_everyone()
        return self.path(key)

    def ensure(self, key: str, fill: Callable[[Path], object]) -> Path:
        return self.path(key) if self.has(key) else self.write(key, fill)
