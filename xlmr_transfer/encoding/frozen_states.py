"""What an encoder's frozen layers make of the training windows, worked out once for all the passes over them."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor

from xlmr_transfer.encoding.packing import PACKABLE, packed_inputs, prepare_packing, run_layers, with_usual_length
from xlmr_transfer.encoding.windows import batches_by_length
from xlmr_transfer.processes import progress

_MOST_BYTES = 2**30


def _is_frozen(module: torch.nn.Module) -> bool:
    return not any(weight.requires_grad for weight in module.parameters())


def frozen_depth(model: Any) -> int:
    if model.config.model_type not in PACKABLE or not _is_frozen(model.base_model.embeddings):
        return 0
    return len(list(takewhile(_is_frozen, model.base_model.encoder.layer)))


def worth_keeping(model: Any, sequences: Collection[Sequence[int]], pieces_to_read: int) -> bool:
    """Whether the distinct sequences come again, and their states fit in memory."""
    pieces = sum(map(len, sequences))
    fits = pieces * model.config.hidden_size * model.dtype.itemsize <= _MOST_BYTES
    return frozen_depth(model) > 0 and pieces_to_read > 1.1 * pieces and fits


class FrozenStates:
    @torch.no_grad()
    def __init__(self, model: Any, sequences: Sequence[tuple[int, ...]], batch_pieces: int, title: str) -> None:
        """The batches depend on the sequences alone, so a resumed run has the same states to the last digit."""
        prepare_packing(model)
        self._model, self._depth, encoder = model, frozen_depth(model), model.base_model
        self._states: dict[tuple[int, ...], Tensor] = {}
        batches = batches_by_length([len(sequence) for sequence in sequences], batch_pieces)
        for batch in progress(title, iterable=batches, unit="batch", leave=False, delay=1):
            own = [sequences[index] for index in batch]
            padded = with_usual_length(own, model.device)
            lengths, states = list(map(len, padded)), encoder.embeddings(**packed_inputs(model, padded))
            states = run_layers(encoder.encoder.layer[: self._depth], states, lengths)
            self._states.update(zip(own, states[0].split(lengths), strict=False))

    def logits(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """As `run_packed` gives them."""
        model, states = self._model, torch.cat([self._states[tuple(sequence)] for sequence in sequences])
        states = run_layers(model.base_model.encoder.layer[self._depth :], states[None], list(map(len, sequences)))
        return model.classifier(model.dropout(states))[0]
