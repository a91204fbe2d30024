"""XLM-R, or any other encoder, with a linear head."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForTokenClassification

from xlmr_transfer.devices import autocast
from xlmr_transfer.encoding.packing import encode_windows
from xlmr_transfer.encoding.pieces import PieceSplitter, WordPieces, Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.pretrained import load_config, load_model, load_tokenizer
from xlmr_transfer.taggers.network import Network, label_settings


class EncoderNetwork(Network):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, tokenizer)
        self.splitter = PieceSplitter.of(tokenizer)
        self.width = self.splitter.window_width(model.config.to_dict())

    @classmethod
    def from_pretrained(cls, name: str) -> "EncoderNetwork":
        """A model that has been trained to tag."""
        model, missing = load_model(AutoModelForTokenClassification, name)
        if missing:
            raise UserError(
                f"{name} is no trained tagger: it lacks {min(missing)}. Train one with `xlmr-transfer train`."
            )
        return cls(model, load_tokenizer(name))

    @classmethod
    def with_new_head(cls, name: str, labels: Sequence[str], seed: int) -> "EncoderNetwork":
        """A pretrained encoder under an untrained head. Any head that it had is left behind."""
        config = load_config(name)
        config.update(label_settings(labels))
        model, _ = load_model(AutoModelForTokenClassification, name, config=config)
        torch.nn.init.normal_(model.classifier.weight, std=0.02, generator=torch.Generator().manual_seed(seed))
        torch.nn.init.zeros_(model.classifier.bias)
        return cls(model, load_tokenizer(name))

    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        return self.splitter.split(sentences, as_running_text=as_running_text)

    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        with autocast(self.precision):
            return encode_windows(self.model, self.splitter, windows).float()
