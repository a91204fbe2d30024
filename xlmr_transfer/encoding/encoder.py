"""A transformer with its tokenizer: pieces in, one vector per piece out."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from xlmr_transfer.encoding.packing import run_packed
from xlmr_transfer.encoding.pieces import PieceSplitter

# Longer than nearly every sentence, and half of what BERT-like models allow: attention stays cheap.
_WIDEST_WINDOW = 256


def window_width(config: Any, splitter: PieceSplitter) -> int:
    """How many pieces of text fit in one reading."""
    positions = getattr(config, "max_position_embeddings", _WIDEST_WINDOW) - 2  # RoBERTa wastes two
    return min(_WIDEST_WINDOW, positions) - len(splitter.prefix) - len(splitter.suffix)


def encode_windows(model: Any, splitter: PieceSplitter, windows: Sequence[Sequence[int]]) -> Tensor:
    """Frame each window with the special pieces, run the model, and return the rows of the text's pieces."""
    prefix, suffix = splitter.prefix, splitter.suffix
    output = run_packed(model, [[*prefix, *window, *suffix] for window in windows])
    is_text = [
        flag for window in windows for flag in [False] * len(prefix) + [True] * len(window) + [False] * len(suffix)
    ]
    return output[torch.tensor(is_text, device=output.device)]
