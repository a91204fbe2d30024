"""Running an encoder on many windows with no padding.

The windows lie end to end in one sequence, so the linear layers, which are nearly all the work, see real
pieces only. Attention alone folds that sequence into short rows, so its cost grows with the number of
pieces and not with its square.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from xlmr_transfer.devices import without_cudnn_attention
from xlmr_transfer.encoding.dropout import QuickDropout, dropout
from xlmr_transfer.encoding.linear import QuickLinear
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.encoding.windows import batches_by_length, pad

_PACKED = "packed"
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
# Architectures with absolute positions, whose packed output is tested. All others are padded.
PACKABLE = ("bert", *_ROBERTAS)


@dataclass(frozen=True)
class Folding:
    """How a packed sequence folds into rows, and which places in a row may attend to each other."""

    source: Tensor  # [rows, width]: the piece at each place
    place: Tensor  # [pieces]: where each piece is in the flattened rows
    mask: Tensor  # [rows, 1, width, width]

    @classmethod
    def of(cls, lengths: Sequence[int], device: torch.device) -> "Folding":
        width = max(lengths)
        rows = batches_by_length(lengths, width)
        starts = [0] * len(lengths)
        for number, row in enumerate(rows):
            start = number * width
            for window in row:
                starts[window] = start
                start += lengths[window]
        counts = torch.tensor(lengths)
        place = torch.tensor(starts).repeat_interleave(counts) + _positions(lengths)
        source = torch.zeros(len(rows), width, dtype=torch.long)
        source.view(-1)[place] = torch.arange(len(place))
        owner = torch.full_like(source, -1)
        owner.view(-1)[place] = torch.arange(len(lengths)).repeat_interleave(counts)
        owner = owner.to(device)
        return cls(source.to(device), place.to(device), (owner[:, :, None] == owner[:, None, :])[:, None])

    def fold(self, states: Tensor) -> Tensor:
        """[1, heads, pieces, size] to [rows, heads, width, size]."""
        pieces = states[0].transpose(0, 1).index_select(0, self.source.view(-1))
        return pieces.unflatten(0, self.source.shape).transpose(1, 2)


def _positions(lengths: Sequence[int]) -> Tensor:
    return torch.cat([torch.arange(length) for length in lengths])


def _packed_attention(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    folding: Folding | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    if folding is None:  # the model is being called in the stock way
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    query, key, value = map(folding.fold, (query, key, value))
    if options.get("dropout") and query.device.type == "cpu":  # whose fused kernel has no dropout
        scores = (query @ key.mT).float().mul(options["scaling"]).masked_fill(~folding.mask, -torch.inf)
        rows = (dropout(scores.softmax(dim=-1), options["dropout"]) @ value).transpose(1, 2)
    else:
        rows, _ = sdpa_attention_forward(module, query, key, value, folding.mask, **options)
    return rows.flatten(0, 1).index_select(0, folding.place)[None], None


AttentionInterface.register(_PACKED, _packed_attention)
AttentionMaskInterface.register(_PACKED, sdpa_mask)


def first_position(config: Any) -> int:
    """The RoBERTa family numbers positions from just past the padding id."""
    return config.pad_token_id + 1 if config.model_type in _ROBERTAS else 0


def prepare_packing(model: Any) -> None:
    """Give a model that can be packed our attention and the quick layers, unless it has them."""
    if model.config.model_type not in PACKABLE or model.config._attn_implementation == _PACKED:
        return
    model.set_attn_implementation(_PACKED)
    for name, module in list(model.named_modules()):
        if type(module) is torch.nn.Dropout:
            model.set_submodule(name, QuickDropout(module.p).train(module.training))
        elif type(module) is torch.nn.Linear and module.bias is not None:
            model.set_submodule(name, QuickLinear(module).train(module.training))


def encode_windows(model: Any, splitter: PieceSplitter, windows: Sequence[Sequence[int]]) -> Tensor:
    """Frame each window with the special pieces, run the model, and return the rows of the text's pieces."""
    framed, is_text = splitter.frame(windows)
    return run_packed(model, framed)[torch.tensor(is_text, device=model.device)]


@without_cudnn_attention()
def run_packed(model: Any, sequences: Sequence[Sequence[int]]) -> Tensor:
    """The model's first output (logits or hidden states) for every piece of the sequences, end to end."""
    if model.config.model_type not in PACKABLE:
        ids, real = (torch.tensor(rows, device=model.device) for rows in pad(sequences, model.config.pad_token_id or 0))
        return model(input_ids=ids, attention_mask=real.long())[0][real]
    prepare_packing(model)
    pieces = sum(map(len, sequences))
    sequences = with_usual_length(sequences, model.device)
    folding = Folding.of([len(sequence) for sequence in sequences], model.device)
    # A mask of four dimensions is passed on as it is. With none, transformers builds one of pieces by pieces.
    mask = torch.ones(1, 1, 1, 1, dtype=torch.bool, device=model.device)
    return model(**packed_inputs(model, sequences), attention_mask=mask, folding=folding)[0][0, :pieces]


def packed_inputs(model: Any, sequences: Sequence[Sequence[int]]) -> dict[str, Tensor]:
    ids = torch.tensor([list(chain.from_iterable(sequences))], device=model.device)
    positions = _positions([len(sequence) for sequence in sequences]) + first_position(model.config)
    return {"input_ids": ids, "position_ids": positions[None].to(model.device), "token_type_ids": torch.zeros_like(ids)}


def with_usual_length(sequences: Sequence[Sequence[int]], device: torch.device) -> Sequence[Sequence[int]]:
    """oneDNN compiles and keeps a kernel for each length that it meets, so reading pads to eight lengths an octave."""
    if device.type != "cpu" or torch.is_grad_enabled():
        return sequences
    pieces = sum(map(len, sequences))
    step = min(2 ** max(pieces.bit_length() - 4, 0), 32)
    return [*sequences, *[sequences[0][:1]] * (-pieces % step)]


@without_cudnn_attention()
def run_layers(layers: Iterable[torch.nn.Module], states: Tensor, lengths: Sequence[int]) -> Tensor:
    """Some of a packable model's layers, over the states of sequences that lie end to end."""
    folding = Folding.of(lengths, states.device)
    for layer in layers:
        states = layer(states, folding=folding)
    return states
