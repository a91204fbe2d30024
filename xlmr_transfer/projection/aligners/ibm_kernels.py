"""The compiled loops of an IBM model that explains each target word by a source word, or by none.

They go through the text word by word, not sentence by sentence. All occurrences of a target word use one column
of the translation table, and nothing else does. So the column can be spread over a plain array, with no hashing,
and rewritten in place by one thread, in an order that the number of threads does not change.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from xlmr_transfer.projection.aligners.numbering import Side

# Both are fast_align's defaults.
NULL_PROBABILITY = 0.08
CONCENTRATION = 0.01  # of the Dirichlet prior, which keeps a rare word from explaining everything near it
UNLINKED = -1

compiled = njit(nogil=True, cache=True, error_model="numpy")


class Occurrences(NamedTuple):
    """Where each target word is, word after word."""

    starts: np.ndarray
    sentences: np.ndarray
    positions: np.ndarray


class Columns(NamedTuple):
    """The translation table for a run of target words. The null word is numbered after the source's words."""

    first_word: int
    starts: np.ndarray
    sources: np.ndarray  # those that share a pair with the target word
    counts: np.ndarray  # how often each is expected to explain it


class Choices(NamedTuple):
    """For each word of a side, the likeliest position on the other side, and its posterior."""

    positions: np.ndarray
    probabilities: np.ndarray


@compiled
def find_occurrences(target: Side) -> Occurrences:
    starts = np.zeros(target.vocabulary_size + 1, np.int64)
    for word in target.words:
        starts[word + 1] += 1
    starts = np.cumsum(starts)
    free = starts.copy()
    sentences, positions = np.empty(len(target.words), np.uint32), np.empty(len(target.words), np.uint16)
    for sentence in range(len(target.starts) - 1):
        for position, word in enumerate(target.words[target.starts[sentence] : target.starts[sentence + 1]]):
            sentences[free[word]], positions[free[word]] = sentence, position
            free[word] += 1
    return Occurrences(starts, sentences, positions)


@compiled
def empty_columns(source: Side, occurrences: Occurrences, first_word: int, last_word: int) -> Columns:
    null = source.vocabulary_size
    last_met = np.full(null, -1, np.int32)
    starts = np.zeros(last_word - first_word + 1, np.int64)
    sources = np.empty(2 * (null + 2), np.uint32)
    size = 0
    for word in range(first_word, last_word):
        if size + null + 2 > len(sources):
            sources = np.concatenate((sources, np.empty_like(sources)))
        sources[size] = null
        size += 1
        for sentence in occurrences.sentences[occurrences.starts[word] : occurrences.starts[word + 1]]:
            for other in source.words[source.starts[sentence] : source.starts[sentence + 1]]:
                # Written always and kept if new: a branch here would be mispredicted half the time.
                sources[size] = other
                size += last_met[other] != word
                last_met[other] = word
        starts[word - first_word + 1] = size
    return Columns(first_word, starts, sources[:size].copy(), np.zeros(size, np.float32))


@compiled
def add_totals(columns: Columns, totals: np.ndarray) -> None:
    for entry in range(len(columns.sources)):
        totals[columns.sources[entry]] += columns.counts[entry] + CONCENTRATION


@compiled
def exp_digamma(x: float | np.ndarray) -> float | np.ndarray:
    """What variational Bayes puts in place of a count: the recurrence three times, then the asymptotic series."""
    shifted = x + 2.5
    return (shifted + 1 / (24 * shifted)) * np.exp(-(3 * x * x + 6 * x + 2) / (x * (x + 1) * (x + 2)))


def diagonal_factors(tension: float, longest: int) -> np.ndarray:
    """exp(±tension × relative position), by length and position, so that the prior needs no `exp` per link."""
    lengths = np.arange(longest + 1)[:, None]
    relative = np.minimum(np.arange(1, longest + 1) / np.maximum(lengths, 1), 1)
    return np.exp(tension * np.stack([relative, -relative], axis=-1))


@compiled
def expect(
    source: Side,
    target: Side,
    occurrences: Occurrences,
    diagonal: np.ndarray,
    scales: np.ndarray,
    uniform: bool,
    choices: Choices,
    columns: Columns,
) -> None:
    """One E step: replace the columns' counts, and note each occurrence's likeliest source word in `choices`.

    A translation probability is `exp_digamma` of a count times its source's scale, or the same for all if `uniform`.
    """
    null = source.vocabulary_size
    spread = np.empty((null + 1, 2))  # a probability beside its new count, in one cache line
    scores = np.empty(len(diagonal))
    for column in range(len(columns.starts) - 1):
        entries = slice(columns.starts[column], columns.starts[column + 1])
        sources, counts = columns.sources[entries], columns.counts[entries]
        for entry, other in enumerate(sources):
            spread[other, 0] = 1.0 if uniform else exp_digamma(counts[entry] + CONCENTRATION) * scales[other]
            spread[other, 1] = 0.0

        word = columns.first_word + column
        for occurrence in range(occurrences.starts[word], occurrences.starts[word + 1]):
            sentence, position = occurrences.sentences[occurrence], occurrences.positions[occurrence]
            others = source.words[source.starts[sentence] : source.starts[sentence + 1]]
            length = target.starts[sentence + 1] - target.starts[sentence]
            rise, fall = diagonal[length, position, 0], diagonal[length, position, 1]
            factors = diagonal[len(others)]
            prior_total = total = best_score = 0.0
            best = UNLINKED
            for index in range(len(others)):
                prior = min(factors[index, 0] * fall, factors[index, 1] * rise)
                score = scores[index] = prior * spread[others[index], 0]
                prior_total += prior
                total += score
                if score > best_score:
                    best, best_score = index, score
            null_score = spread[null, 0] * prior_total * NULL_PROBABILITY / (1 - NULL_PROBABILITY)
            share = 1 / (total + null_score)
            for index in range(len(others)):
                spread[others[index], 1] += scores[index] * share
            spread[null, 1] += null_score * share
            if len(choices.positions):
                place = target.starts[sentence] + position
                choices.positions[place] = best if best_score > null_score else UNLINKED
                choices.probabilities[place] = best_score * share

        for entry, other in enumerate(sources):
            counts[entry] = spread[other, 1]
