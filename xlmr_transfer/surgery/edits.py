"""An edit says: this row of the embedding matrix becomes this weighted sum of those rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import torch

from xlmr_transfer.errors import UserError

_FORMAT = {b"xlmr_transfer.edits": b"1"}
_SCHEMA = pa.schema(
    {
        "lang": pa.string(),
        "piece": pa.string(),
        "row": pa.int32(),
        "source_pieces": pa.list_(pa.string()),
        "source_rows": pa.list_(pa.int32()),
        "weights": pa.list_(pa.float64()),
    },
    metadata=_FORMAT,
)


@dataclass(frozen=True)
class Edit:
    lang: str
    piece: str
    row: int
    source_pieces: list[str]
    source_rows: list[int]
    weights: list[float]


@torch.no_grad()
def apply_edits(embeddings: torch.Tensor, edits: Sequence[Edit]) -> None:
    """All at once: every edit reads the rows as they were before any was made."""
    rows = [embeddings.new_tensor(edit.weights) @ embeddings[edit.source_rows] for edit in edits]
    for edit, row in zip(edits, rows, strict=True):
        embeddings[edit.row] = row


def save_edits(edits: Sequence[Edit], path: Path) -> None:
    pq.write_table(pa.Table.from_pylist([asdict(edit) for edit in edits], _SCHEMA), path)


def load_edits(path: Path) -> list[Edit]:
    table = pq.read_table(path)
    if not _FORMAT.items() <= (table.schema.metadata or {}).items():
        raise UserError(f"{path} is no table of edits of format 1. If it is newer, upgrade xlmr_transfer.")
    return [Edit(**row) for row in table.to_pylist()]
