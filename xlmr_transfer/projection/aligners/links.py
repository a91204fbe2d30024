"""What every aligner takes and gives."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xlmr_transfer.errors import UserError

logger = logging.getLogger(__name__)

# Aligning a pair costs the product of its lengths, and a longer side is a document that was never split.
MAX_WORDS = 1000


class Link(NamedTuple):
    source: int
    target: int
    probability: float


class Aligner(ABC):
    @property
    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """Everything but the text that the links depend on, as JSON. It loads no weights."""

    @abstractmethod
    def align(self, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterator[list[Link]]:
        """For each pair of rows of words, its links, sorted. An empty or overlong side gives none.

        Under several processes, all must iterate together, and all get the same links.
        """


def count_pairs(source: pa.ChunkedArray, target: pa.ChunkedArray) -> int:
    if len(source) != len(target):
        raise UserError(
            f"there are {len(source):,} source sentences and {len(target):,} target ones. Give one of each per pair."
        )
    return len(source)


def word_counts(sentences: pa.ChunkedArray) -> np.ndarray:
    counts = [chunk.value_lengths().fill_null(0).to_numpy() for chunk in sentences.chunks]
    return np.concatenate([np.zeros(0, np.int64), *counts])


def make_links(sources: np.ndarray, targets: np.ndarray, probabilities: np.ndarray) -> list[Link]:
    rows: Iterable[tuple[int, int, float]] = zip(
        sources.tolist(), targets.tolist(), probabilities.tolist(), strict=True
    )
    return list(map(Link._make, rows))


def report_too_long(count: int, limit: str) -> None:
    if count:
        logger.warning(f"{count:,} × a pair left with no links, for a side of over {limit}. Split it into sentences.")
