"""Cutting long sentences into windows, and grouping windows into batches."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np


class Window(NamedTuple):
    """The words that a model reads together, and those of them whose labels are taken from this reading."""

    read: range
    kept: range


def cut_windows(piece_counts: Sequence[int], width: int, context: int = 0) -> list[Window]:
    """Windows of at most `width` pieces that break between words, and keep each word exactly once.

    Kept words have up to `context` pieces to read on each side. No word may be wider than what remains.
    """
    edges = [0, *accumulate(piece_counts)]
    count = len(piece_counts)
    windows = []
    start = 0
    while start < count:
        first = bisect_left(edges, edges[start] - context, hi=start)
        last = max(start + 1, bisect_right(edges, edges[first] + width) - 1)
        end = count if last == count else max(start + 1, bisect_right(edges, edges[last] - context) - 1)
        windows.append(Window(range(first, last), range(start, end)))
        start = end
    return windows


def fill_batches(order: Iterable[int], lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Deal indices, in the given order, into batches whose lengths add up to at most `budget`."""
    batches: list[list[int]] = []
    room = 0
    for index in order:
        if lengths[index] > room or not batches:
            batches.append([])
            room = budget
        batches[-1].append(index)
        room -= lengths[index]
    return batches


def batches_by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Batches of like lengths, the longest first, so that a shortage of memory shows at once."""
    return fill_batches(sorted(range(len(lengths)), key=lambda index: -lengths[index]), lengths, budget)


def pad(sequences: Sequence[Sequence[int]], padding: int) -> tuple[np.ndarray, np.ndarray]:
    """A row for each sequence, and which of its places are real."""
    lengths = np.array(list(map(len, sequences)))
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(real.shape, padding, np.int64)
    ids[real] = list(chain.from_iterable(sequences))
    return ids, real
