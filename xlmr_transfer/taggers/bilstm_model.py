"""The bi-LSTM as a transformers model."""

import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, one_hot, pad
from transformers import PreTrainedConfig, PreTrainedModel

FORMAT = 1
CASES = ("lower", "title", "upper", "mixed", "number", "other")

# Added to a gate's input, this makes its sigmoid exactly zero.
_SHUT = -1e4
# oneDNN compiles and keeps a kernel for each shape that it meets, so a long text would fill memory with them.
_SHAPE_STEP = 8


class BiLstmConfig(PreTrainedConfig):
    model_type = "xlmr-transfer-bilstm"

    format_version: int = FORMAT
    vocab_size: int = 1
    vector_size: int = 300
    hidden_size: int = 300  # of each direction
    num_hidden_layers: int = 2
    dropout: float = 0.5
    recurrent_dropout: float = 0.5
    word_dropout: float = 0.0  # the share of training words that are read as if they were unknown
    case_feature: bool = True


class BiLstmForTokenClassification(PreTrainedModel):
    config_class = BiLstmConfig

    def __init__(self, config: BiLstmConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.vector_size)
        first = config.vector_size + config.case_feature * len(CASES)
        sizes = [first] + [2 * config.hidden_size] * (config.num_hidden_layers - 1)
        self.layers = nn.ModuleList(nn.LSTM(size, config.hidden_size, bidirectional=True) for size in sizes)
        self.classifier = nn.Linear(2 * config.hidden_size, config.num_labels)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """Each layer keeps the start that torch gave it."""

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def forward(
        self, rows: Tensor, weights: Tensor, cases: Tensor, lengths: Sequence[int], dtype: torch.dtype = torch.float32
    ) -> Tensor:
        """Logits for the words of sentences of these lengths, end to end. A word is a weighted sum of rows."""
        vectors = embedding_bag(rows, self.embeddings.weight, per_sample_weights=weights, mode="sum")
        words = self._drop(vectors, self.config.dropout)
        if not len(words):
            return words.new_zeros(0, self.config.num_labels)
        if self.config.case_feature:
            # As long as a word vector: at length 1 it would be one input among hundreds.
            words = torch.cat([words, one_hot(cases, len(CASES)) * self.config.vector_size**0.5], dim=1)
        places, is_gap = (tensor.to(words.device) for tensor in _lay_out(lengths, 1 if self.training else _SHAPE_STEP))
        for layer in self.layers:
            grid = words.new_zeros(is_gap.numel(), words.shape[1], dtype=dtype).index_copy(0, places, words.to(dtype))
            states = self._read(layer, grid.unflatten(0, is_gap.shape), is_gap)
            words = self._drop(states.flatten(0, 1).index_select(0, places), self.config.dropout)
        return self.classifier(words.float())

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        """Dropout from uniform numbers: on a CPU, torch's own took a tenth of all the training time."""
        if not self.training:
            return values
        return values * torch.rand(values.shape, device=values.device).ge_(rate).div_(1 - rate).to(values.dtype)

    def _read(self, layer: Any, grid: Tensor, is_gap: Tensor) -> Tensor:
        """One layer in the fused kernel, which packed sequences and a loop over steps would both lose on a CPU.

        A gap is one more input, whose fixed weights shut every gate. So the state is zero after it in both
        directions, and sentences that share a row are read as if each were alone.
        """
        parameters = []
        for from_input, from_state, *biases in layer.all_weights:
            # A dropped column is a unit of the state that is dropped at every step: recurrent dropout.
            kept = self._drop(grid.new_ones(layer.hidden_size), self.config.recurrent_dropout)
            parameters += [pad(from_input.to(grid.dtype), (0, 1), value=_SHUT), from_state.to(grid.dtype) * kept]
            parameters += [bias.to(grid.dtype) for bias in biases]
        inputs = torch.cat([grid, is_gap[..., None].to(grid.dtype)], dim=-1)
        start = grid.new_zeros(2, grid.shape[1], layer.hidden_size)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "RNN module weights")  # cuDNN copies them, as they are new at each step
            return torch.lstm(inputs, (start, start), parameters, True, 1, 0.0, torch.is_grad_enabled(), True, False)[0]


def _lay_out(lengths: Sequence[int], multiple: int) -> tuple[Tensor, Tensor]:
    """Fill rows as long as the longest sentence, with a gap after each sentence, and round both sizes up.

    Returns each word's place in the flattened [steps, rows] grid, and which places of the grid are gaps.
    """
    steps = max(lengths) + -max(lengths) % multiple
    rows = _fill_rows([length + 1 for length in lengths], steps + 1)
    rows += [[]] * (-len(rows) % multiple)
    places = [torch.empty(0)] * len(lengths)
    for number, row in enumerate(rows):
        step = 0
        for sentence in row:
            places[sentence] = torch.arange(step, step + lengths[sentence]) * len(rows) + number
            step += lengths[sentence] + 1
    is_gap = torch.ones(steps, len(rows), dtype=torch.bool)
    is_gap.view(-1)[flat := torch.cat(places)] = False
    return flat, is_gap


def _fill_rows(lengths: Sequence[int], width: int) -> list[list[int]]:
    """The longest first, each into the first row that has room for it."""
    rows: list[list[int]] = []
    room: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        row = next((row for row, left in enumerate(room) if left >= lengths[index]), len(rows))
        if row == len(rows):
            rows.append([])
            room.append(width)
        rows[row].append(index)
        room[row] -= lengths[index]
    return rows
