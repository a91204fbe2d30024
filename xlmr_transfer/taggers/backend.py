"""What stands behind a `Tagger`: pieces in, probabilities out, in numpy."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlmr_transfer.encoding.pieces import WordPieces, Words
from xlmr_transfer.text.confidence import UNCALIBRATED


class Backend(ABC):
    labels: list[str]
    width: int  # the most pieces in a window
    batch_pieces = 1024  # as many as fill a CPU's cache
    calibration: Sequence[float] = UNCALIBRATED
    is_on_cpu = True

    @abstractmethod
    def split(self, sentences: Sequence[Words]) -> list[WordPieces]:
        """The pieces of each word of each sentence."""

    @abstractmethod
    def probabilities(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        """A distribution over `labels` for every piece of the windows, end to end."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    def relabel(self, labels: Sequence[str]) -> None:
        self.labels = list(labels)
