"""Reading sentences of any length with a model, and pooling its output back to words."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from xlmr_transfer.encoding.pieces import WordPieces
from xlmr_transfer.encoding.windows import batches_by_length, cut_windows
from xlmr_transfer.processes import share_work

PieceModel = Callable[[Sequence[Sequence[int]]], np.ndarray]


class PieceOutputs(NamedTuple):
    outputs: np.ndarray  # a row for each piece of a sentence
    words: np.ndarray  # the word that each piece is part of


def read_all_pieces(model: PieceModel, sentences: Sequence[WordPieces], width: int, batch: int) -> list[PieceOutputs]:
    """For each sentence, the model's output at every piece."""
    owners = (np.arange(len(words)).repeat(list(map(len, _fitted(words, width)))) for words in sentences)
    return list(map(PieceOutputs, read_words(model, sentences, width, batch, first_only=False), owners))


def _context(width: int) -> int:
    return width // 8


def _fitted(sentence: WordPieces, width: int) -> WordPieces:
    """With no word wider than a window less its context."""
    widest = width - 2 * _context(width)
    return [pieces[:widest] for pieces in sentence]


def read_words(
    model: PieceModel,
    sentences: Sequence[WordPieces],
    width: int,
    batch_pieces: int,
    shared_as: str | None = None,
    first_only: bool = True,
) -> list[np.ndarray]:
    """For each sentence, the model's output at the first piece of each word.

    With `shared_as`, the title of a progress bar, the processes divide the work: all must make this call.
    """
    owners, windows, wanted = [], [], []
    for owner, sentence in enumerate(sentences):
        words = _fitted(sentence, width)
        for read, kept in cut_windows([len(pieces) for pieces in words], width, _context(width)):
            starts = np.cumsum([0] + [len(words[word]) for word in read])
            edges = starts[kept.start - read.start : kept.stop - read.start + 1]
            owners.append(owner)
            windows.append(list(chain.from_iterable(words[read.start : read.stop])))
            wanted.append(edges[:-1] if first_only else np.arange(edges[0], edges[-1]))

    def run(batch: list[int]) -> list[np.ndarray]:
        output, ends = model([windows[index] for index in batch]), np.cumsum([len(windows[index]) for index in batch])
        return [part[wanted[index]] for index, part in zip(batch, np.split(output, ends[:-1]), strict=True)]

    batches = batches_by_length([len(window) for window in windows], batch_pieces)
    outputs = map(run, batches) if shared_as is None else share_work(run, batches, shared_as)
    by_window = dict(zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True))
    by_sentence: list[list[np.ndarray]] = [[] for _ in sentences]
    for index, owner in enumerate(owners):
        by_sentence[owner].append(by_window[index])
    return [np.concatenate(parts) if parts else np.zeros((0, 0), np.float32) for parts in by_sentence]
