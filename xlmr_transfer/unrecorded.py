"""Version 0.1.0 kept no record of what it wrote. Its files are known by their content, as far as that shows."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# A field that each has, beside its `format`.
_JSON_FILES = {"results.json": "selection", "details.json": "losses", "study.json": "cases", "origin.json": "run"}
_MODEL_FILES = "config.json model.safetensors tokenizer.json tokenizer_config.json vocab.json edits.parquet"
_CARD, _REPORT = "README.md", "report.html"


def recognised(folder: Path) -> Iterator[str]:
    """The names of the files that a run, or `convert`, left in this folder."""
    yield from (name for name, field in _JSON_FILES.items() if field in _fields(folder / name))
    if is_our_page(folder / _REPORT):
        yield _REPORT
    card = _text(folder / _CARD)
    if "run" in (origin := _fields(folder / "origin.json")):
        yield from (name for name in _MODEL_FILES.split() if (folder / name).is_file())
        if hashlib.sha256(card.encode()).hexdigest()[:16] == origin.get("card"):
            yield _CARD
    elif "Each row is a sentence. `ner_tags`" in card:
        names = (path.relative_to(folder).as_posix() for path in folder.glob("*/*.parquet"))
        yield from (name for name in names if f"path: {name}\n" in card and _is_our_table(folder / name))
        if card.splitlines()[-1].startswith("Licence: "):
            yield _CARD


def is_our_page(path: Path) -> bool:
    return '<p class="eyebrow">xlmr_transfer' in _text(path, 2**16)


def _text(path: Path, most: int = -1) -> str:
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(most)


def _fields(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(_text(path))
    except ValueError:
        return {}
    return content if isinstance(content, dict) and content.get("format") == 1 else {}


def _is_our_table(path: Path) -> bool:
    """A table that was corrected and saved again has lost our mark, or else its page index."""
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(path)
    except ValueError:
        return False
    return b"xlmr_transfer.corpus" in (metadata.metadata or {}) and metadata.row_group(0).column(0).has_offset_index
