"""XLM-R, or any other encoder, with a linear head."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoModelForTokenClassification

from xlmr_transfer.devices import autocast
from xlmr_transfer.encoding.frozen_states import FrozenStates, worth_keeping
from xlmr_transfer.encoding.packing import encode_windows, prepare_packing
from xlmr_transfer.encoding.pieces import PieceSplitter, WordPieces, Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.pretrained import load_model, load_tokenizer
from xlmr_transfer.taggers.network import Network, label_settings
from xlmr_transfer.text.spans import OUTSIDE, split_tag


def _source_row(label: str, rows: Mapping[tuple[str, str], int]) -> tuple[int, float] | None:
    """The learnt row that a label starts from, in whatever scheme, and how much its bias is lowered.

    A new type starts as an unlikelier copy of O, which its words have been so far: no tag changes until it is trained.
    """
    prefix, type_ = split_tag(label)
    kinds = ("I", "E", "", "B", "S") if prefix == "I" else (prefix, "S", "", "I")
    # IO tags have one row for both B and I. The tie goes to I, so that a name goes on.
    choices = [((kind, type_), 0.1 * (prefix == "B" and kind in ("", "I"))) for kind in kinds] + [((OUTSIDE, ""), 3.0)]
    return next(((rows[key], lowered) for key, lowered in choices if key in rows), None)


class EncoderNetwork(Network):
    _frozen: FrozenStates | None = None

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model, tokenizer)
        self.splitter = PieceSplitter.of(tokenizer)
        self.restores_case = self.splitter.is_cased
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
    def with_head(
        cls, name: str, labels: Sequence[str], seed: int, rename: Callable[[str], str] = str, **changes: Any
    ) -> "EncoderNetwork":
        """A pretrained encoder under a head for these labels. Those that it has learnt already keep their rows.

        `changes` are to its configuration.
        """
        model, missing = load_model(AutoModelForTokenClassification, name, **changes)
        head, generator = model.classifier, torch.Generator().manual_seed(seed)
        learnt = {} if "classifier.weight" in missing else model.config.id2label
        rows = {split_tag(rename(label)): row for row, label in sorted(learnt.items(), reverse=True)}
        weight = torch.empty(len(labels), head.in_features).normal_(0, 0.02, generator=generator)
        bias = torch.zeros(len(labels))
        for row, label in enumerate(labels):
            if source := _source_row(label, rows):
                weight[row], bias[row] = head.weight.data[source[0]], head.bias.data[source[0]] - source[1]
        head.weight.data, head.bias.data, head.out_features, model.num_labels = weight, bias, len(labels), len(labels)
        model.config.update(label_settings(labels))
        return cls(model, load_tokenizer(name))

    def __getstate__(self) -> dict[str, Any]:
        """The same before the first use as after it, since `datasets` names its caches for the pickle."""
        prepare_packing(self.model)
        return super().__getstate__()

    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        return self.splitter.for_tagging(sentences, as_running_text=as_running_text)

    @contextmanager
    def learning_from(self, windows: Sequence[Sequence[int]], passes: int, title: str) -> Iterator[None]:
        framed = self.splitter.frame(windows)[0]
        if worth_keeping(self.model, distinct := dict.fromkeys(map(tuple, framed)), passes * sum(map(len, framed))):
            with autocast(self.precision):
                self._frozen = FrozenStates(self.model, list(distinct), self.batch_pieces, f"{title}, frozen layers")
        try:
            yield
        finally:
            self._frozen = None

    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        with autocast(self.precision):
            if self._frozen is None:
                return encode_windows(self.model, self.splitter, windows).float()
            framed, is_text = self.splitter.frame(windows)
            return self._frozen.logits(framed)[torch.tensor(is_text, device=self.model.device)].float()
