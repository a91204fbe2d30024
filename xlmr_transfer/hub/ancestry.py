"""What a finished model has learnt from, for `evaluate` and for a run that goes on from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.digests import json_digest
from xlmr_transfer.files import read_versioned, write_json
from xlmr_transfer.hub.model_card import inherited_data
from xlmr_transfer.hub.model_files import LEARNT_FILE, labels_in, read_config
from xlmr_transfer.text.spans import types_in
from xlmr_transfer.text.words import letters_only

_FORMAT = 1


def mark(sentence: Sentence) -> str:
    """Stands for a sentence and for its copies in another case or punctuation, without holding its text."""
    return json_digest([letters_only(sentence.tokens) or sentence.tokens])[:16]


def read_learnt(model: str) -> set[str]:
    """The marks of the sentences that it was trained on. Only a folder has them: they are never uploaded."""
    path = Path(model, LEARNT_FILE)
    return set(read_versioned(path, _FORMAT)["sentences"]) if path.is_file() else set()


def write_learnt(marks: Iterable[str], folder: Path) -> None:
    write_json(folder / LEARNT_FILE, {"format": _FORMAT, "sentences": sorted(marks)}, indent=None)


@dataclass(frozen=True)
class Parent:
    """A tagger that a run goes on from, or learns from."""

    types: list[str]
    learnt: set[str]
    data: list[dict[str, Any]]  # the rows of its card

    @property
    def languages(self) -> list[str]:
        return [row["lang"] for row in self.data if row["lang"] not in ("", UNKNOWN_LANGUAGE)]

    @classmethod
    def of(cls, model: str, map_types: Sequence[str]) -> "Parent | None":
        """None for an encoder that tags nothing yet."""
        config, rename = read_config(model), TypeMap(map_types).rename_tag
        is_tagger = any(name.endswith("ForTokenClassification") for name in config.get("architectures") or ())
        types = types_in(rename(label) for label in labels_in(config) if not label.startswith("LABEL_"))
        return cls(types, read_learnt(model), inherited_data(model)) if is_tagger and types else None
