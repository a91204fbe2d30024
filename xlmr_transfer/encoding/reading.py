"""Reading sentences of any length with a model, and pooling its output back to words."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from xlmr_transfer.encoding.pieces import WordPieces
from xlmr_transfer.encoding.windows import batches_by_length, cut_windows
from xlmr_transfer.runtime import card_gigabytes, share_work

PieceModel = Callable[[Sequence[Sequence[int]]], torch.Tensor]


class PieceOutputs(NamedTuple):
    outputs: np.ndarray  # a row for each piece of a sentence
    words: np.ndarray  # the word that each piece is part of


def batch_budget() -> int:
    """Pieces per batch when nothing is trained: enough to fill the device, and on a CPU its cache."""
    return 1024 * min(max(card_gigabytes(), 1), 32)


def read_first_pieces(
    model: PieceModel, sentences: Sequence[WordPieces], width: int, *, shared_as: str | None = None
) -> list[np.ndarray]:
    """For each sentence, the model's output at the first piece of each word.

    With `shared_as`, the title of a progress bar, the processes divide the work: all must make this call.
    """
    return _read(model, sentences, width, shared_as, first_only=True)


def read_all_pieces(model: PieceModel, sentences: Sequence[WordPieces], width: int) -> list[PieceOutputs]:
    """For each sentence, the model's output at every piece."""
    read = _read(model, sentences, width, None, first_only=False)
    return [
        PieceOutputs(outputs, np.arange(len(sentence)).repeat([len(pieces) for pieces in _fitted(sentence, width)]))
        for outputs, sentence in zip(read, sentences, strict=True)
    ]


def _context(width: int) -> int:
    return width // 8


def _fitted(sentence: WordPieces, width: int) -> WordPieces:
    """With no word wider than a window less its context."""
    widest = width - 2 * _context(width)
    return [pieces[:widest] for pieces in sentence]


def _read(
    model: PieceModel, sentences: Sequence[WordPieces], width: int, shared_as: str | None, *, first_only: bool
) -> list[np.ndarray]:
    owners, windows, wanted = [], [], []
    for owner, sentence in enumerate(sentences):
        words = _fitted(sentence, width)
        for read, kept in cut_windows([len(pieces) for pieces in words], width, _context(width)):
            starts = np.cumsum([0] + [len(words[word]) for word in read])
            edges = starts[kept.start - read.start : kept.stop - read.start + 1]
            owners.append(owner)
            windows.append(list(chain.from_iterable(words[read.start : read.stop])))
            wanted.append(edges[:-1] if first_only else np.arange(edges[0], edges[-1]))

    @torch.no_grad()
    def run(batch: list[int]) -> list[np.ndarray]:
        output = model([windows[index] for index in batch]).cpu()
        parts = output.split([len(windows[index]) for index in batch])
        return [part.numpy()[wanted[index]] for index, part in zip(batch, parts, strict=True)]

    batches = batches_by_length([len(window) for window in windows], batch_budget())
    outputs = map(run, batches) if shared_as is None else share_work(run, batches, shared_as)
    by_window = dict(zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True))
    by_sentence: list[list[np.ndarray]] = [[] for _ in sentences]
    for index, owner in enumerate(owners):
        by_sentence[owner].append(by_window[index])
    return [np.concatenate(parts) if parts else np.zeros((0, 0), np.float32) for parts in by_sentence]
