"""Static vectors from a multilingual sentence encoder: what it makes of a piece or a word with no context."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel

from xlmr_transfer.devices import autocast, device, reading_batch
from xlmr_transfer.encoding.packing import run_packed
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.encoding.windows import fill_batches
from xlmr_transfer.hub.pretrained import load_model, load_tokenizer
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.processes import progress
from xlmr_transfer.settings import Precision


class SentenceEncoder:
    def __init__(self, name: str, precision: Precision = "float32") -> None:
        self.precision = precision
        self.model = load_model(AutoModel, name)[0].to(device()).eval()
        self.splitter = PieceSplitter.of(load_tokenizer(name))
        self._vocabulary = self.splitter.tokenizer.get_vocab()

    def piece_vectors(self, pieces: Sequence[str], spellings: Sequence[str]) -> np.ndarray:
        """A piece that the encoder's own vocabulary lacks is read by its spelling."""
        known, spelled = self._vocabulary, zip(pieces, self.splitter.split_each(spellings), strict=True)
        return self._pool([[known[piece]] if piece in known else ids for piece, ids in spelled])

    def word_vectors(self, words: Sequence[str]) -> StaticVectors:
        def compose(words: Sequence[str]) -> np.ndarray:
            return self._pool(self.splitter.split_each(words))

        return StaticVectors(words, compose(words), compose)

    def capitalised_words(self, alphabet: set[str]) -> list[str]:
        """Those in these letters that the encoder has one piece for: mostly names, and the ones that it knows best."""
        spellings = (piece.removeprefix("▁") for piece in sorted(self._vocabulary, key=self._vocabulary.__getitem__))
        words = [word for word in dict.fromkeys(spellings) if word[:1].isupper() and alphabet.issuperset(word)]
        return [word for word, ids in zip(words, self.splitter.split_each(words), strict=True) if len(ids) == 1]

    @torch.no_grad()
    def _pool(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        framed = self.splitter.frame(sequences)[0]
        lengths = [len(ids) for ids in framed]
        vectors = np.zeros((len(framed), self.model.config.hidden_size), np.float32)
        batches = fill_batches(range(len(framed)), lengths, reading_batch())
        for batch in progress("static vectors", iterable=batches, unit="batch", delay=2):
            with autocast(self.precision):
                states = run_packed(self.model, [framed[index] for index in batch]).float()
            parts = states.split([lengths[index] for index in batch])
            vectors[batch] = torch.stack([part.mean(dim=0) for part in parts]).cpu().numpy()
        return vectors
