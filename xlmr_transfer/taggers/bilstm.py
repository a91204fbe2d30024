"""A bi-LSTM over frozen static vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from xlmr_transfer.devices import own_random_state, resolve_precision
from xlmr_transfer.encoding.pieces import WordPieces, Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.model_files import read_config
from xlmr_transfer.hub.pretrained import load_model, quietly
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.taggers.bilstm_model import FORMAT, BiLstmConfig, BiLstmForTokenClassification
from xlmr_transfer.taggers.bilstm_words import WORDS_FILE, WordTokenizer, case_of
from xlmr_transfer.taggers.network import Network, label_settings
from xlmr_transfer.text.words import plain_spelling

_MOST_CHARACTERS = 64
_TABLE = "embeddings.weight"


class BiLstmNetwork(Network):
    """Each word is one piece. The vocabulary is open, so a piece's id is its spelling, read as a number."""

    width = 64  # longer than nearly every sentence; a wider batch has fewer rows, and those are slower

    @classmethod
    def from_pretrained(cls, name: str) -> "BiLstmNetwork":
        if (found := read_config(name).get("format_version", FORMAT)) != FORMAT:
            raise UserError(f"{name} is a bi-LSTM of format {found}, not {FORMAT}. Upgrade xlmr_transfer.")
        model, missing = load_model(BiLstmForTokenClassification, name)
        tokenizer = WordTokenizer.from_pretrained(name)
        if missing or len(tokenizer.index.words) != model.config.vocab_size:
            lacking = min(missing, default=f"its own {WORDS_FILE}")
            raise UserError(f"the bi-LSTM {name} lacks {lacking}. Copy or save the model again.")
        return cls(model, tokenizer)

    @classmethod
    def untrained(cls, vectors: StaticVectors, labels: Sequence[str], seed: int, **options: Any) -> "BiLstmNetwork":
        """`vectors` have rows of length 1, and `options` are fields of `BiLstmConfig`."""
        words, size = vectors.vectors.shape
        config = BiLstmConfig(vocab_size=words, vector_size=size, **label_settings(labels), **options)
        with own_random_state():
            torch.manual_seed(seed)
            model = BiLstmForTokenClassification(config)
        # Values of variance 1, rounded so that the table can be saved in half the space.
        model.embeddings.weight.data = torch.from_numpy(vectors.vectors * size**0.5).half().float()
        return cls(model, WordTokenizer(vectors.words))

    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        return [[[_as_piece(word)] for word in words] for words in sentences]

    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        words = [_as_word(piece) for window in windows for piece in window]
        hidden = torch.rand(len(words)) < self.model.config.word_dropout if self.training else torch.zeros(len(words))
        rows, weights = map(torch.from_numpy, self.tokenizer(words, hidden.tolist()))
        cases = torch.tensor([case_of(word) for word in words], dtype=torch.long)
        inputs = (tensor.to(self.model.device) for tensor in (rows, weights, cases))
        # Not by autocast, which gives cuDNN's LSTM float16 whatever was asked for.
        dtype = getattr(torch, resolve_precision(self.precision))
        return self.model(*inputs, [len(window) for window in windows], dtype)

    def save(self, folder: Path) -> None:
        weights = self.model.state_dict()
        if torch.equal(halved := weights[_TABLE].half(), weights[_TABLE]):
            weights[_TABLE] = halved
        with quietly():
            self.model.save_pretrained(folder, state_dict=weights)
        self.tokenizer.save_pretrained(folder)


def _as_piece(word: str) -> int:
    return int.from_bytes(plain_spelling(word[:_MOST_CHARACTERS]).encode(errors="replace"))


def _as_word(piece: int) -> str:
    return piece.to_bytes((piece.bit_length() + 7) // 8).decode()
