"""A back end in torch, which the loop can also train."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from xlmr_transfer.devices import device, mind_a_fork, reading_batch
from xlmr_transfer.encoding.pieces import WordPieces, Words
from xlmr_transfer.hub.pretrained import quietly
from xlmr_transfer.settings import Precision
from xlmr_transfer.taggers.backend import Backend
from xlmr_transfer.text.confidence import CALIBRATION_KEY, UNCALIBRATED


def label_settings(labels: Sequence[str]) -> dict[str, Any]:
    return {"id2label": dict(enumerate(labels)), "label2id": {label: index for index, label in enumerate(labels)}}


class Network(torch.nn.Module, Backend):
    """A transformers model and its tokenizer, seen as a function from windows of pieces to logits."""

    precision: Precision = "float32"
    restores_case = False  # whether `split` guesses the capitals of a sentence that is in one case

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer, self.batch_pieces = model.to(device()), tokenizer, reading_batch()
        self.labels = [label for _, label in sorted(model.config.id2label.items())]
        self.calibration = getattr(model.config, CALIBRATION_KEY, UNCALIBRATED)
        self.is_on_cpu = device().type == "cpu"
        self.eval()

    @abstractmethod
    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        """`as_running_text` closes the spaces around punctuation."""

    @abstractmethod
    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        """Logits over `labels` for every piece of the windows, end to end."""

    @contextmanager
    def learning_from(self, windows: Sequence[Sequence[int]], passes: int, title: str) -> Iterator[None]:
        """Inside it, `forward` is given no other windows, so work that would repeat may be done ahead."""
        yield

    @torch.no_grad()
    def probabilities(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        mind_a_fork()
        return self(windows).softmax(dim=-1).cpu().numpy()

    def relabel(self, labels: Sequence[str]) -> None:
        super().relabel(labels)
        self.model.config.update(label_settings(labels))

    def calibrate(self, calibration: Sequence[float]) -> None:
        self.calibration = list(calibration)
        self.model.config.update({CALIBRATION_KEY: self.calibration})

    def save(self, folder: Path) -> None:
        with quietly():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
