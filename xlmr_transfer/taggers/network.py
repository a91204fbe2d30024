"""What a model has to offer in order to be trained by the loop and to stand behind a `Tagger`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from xlmr_transfer.encoding.pieces import WordPieces, Words
from xlmr_transfer.hub.pretrained import quietly
from xlmr_transfer.runtime import Precision


class Network(torch.nn.Module, ABC):
    """A transformers model and its tokenizer, seen as a function from windows of pieces to logits."""

    width: int  # the most pieces in a window
    precision: Precision = "float32"

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.model.config.id2label.items())]

    @abstractmethod
    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        """The pieces of each word of each sentence."""

    @abstractmethod
    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        """Logits over `labels` for every piece of the windows, end to end."""

    def save(self, folder: Path) -> None:
        with quietly():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
