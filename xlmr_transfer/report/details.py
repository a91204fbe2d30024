"""The shape of `details.json`: what a report shows beyond the scores. It holds corpus text, so it is never uploaded."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from xlmr_transfer.files import read_versioned, write_json

DETAILS_FILE = "details.json"
FORMAT = 2  # format 1 has no `held_out`


@dataclass(frozen=True)
class Details:
    descriptions: dict[str, str] = field(default_factory=dict)  # a sentence about each arm
    losses: dict[str, list[float]] = field(default_factory=dict)  # of each update, by stage
    errors: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)  # by arm, type and kind
    sentences: list[dict[str, Any]] = field(default_factory=list)  # lang, tokens, and spans by arm and for `gold`
    edits: dict[str, dict[str, Any]] = field(default_factory=dict)  # by arm: counts by language, and a sample
    projection: dict[str, Any] | None = None
    # By language and by a digest of each sentence that the best model has not learnt: its document's number, its
    # entities and the model's. Two runs are compared on those that they share.
    held_out: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    types: list[str] = field(default_factory=list)  # that those sentences are scored on

    def save(self, path: Path) -> None:
        write_json(path, {"format": FORMAT} | asdict(self), indent=None)

    @classmethod
    def load(cls, path: Path) -> "Details":
        return cls(**read_versioned(path, FORMAT))
