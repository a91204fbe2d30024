"""The files that travel with a model though transformers does not save them: its card and its table of edits."""

from collections.abc import Mapping
from pathlib import Path

from xlmr_transfer.hub.card_text import CARD_FILE

_EDITS_FILE = "edits.parquet"


def read_companions(folder: Path) -> dict[str, bytes]:
    """Read when the model is, since a later run may replace the folder."""
    return {name: (folder / name).read_bytes() for name in (CARD_FILE, _EDITS_FILE) if (folder / name).is_file()}


def write_companions(companions: Mapping[str, bytes], folder: Path) -> None:
    (folder / _EDITS_FILE).unlink(missing_ok=True)  # those of a model that lay here before
    for name, content in companions.items():
        (folder / name).write_bytes(content)
