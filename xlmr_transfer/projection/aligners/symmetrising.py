"""Joining the links of two directions by grow-diag-final-and (Koehn et al. 2005)."""

from typing import Any

import numpy as np

from xlmr_transfer.projection.aligners.ibm_kernels import UNLINKED, Choices, compiled


@compiled
def symmetrise(
    by_source: Choices, by_target: Choices, source_starts: np.ndarray, target_starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (source, target) links of the pairs end to end, their probabilities, and where each pair's begin.

    A probability is the mean of the two directions' posteriors; a direction that chose otherwise counts as 0.
    """
    most = source_starts[-1] - source_starts[0] + target_starts[-1] - target_starts[0]
    links, probabilities = np.empty((most, 2), np.int64), np.zeros(most)
    starts = np.zeros(len(source_starts), np.int64)
    size = 0
    for pair in range(len(starts) - 1):
        source_start, target_start = source_starts[pair], target_starts[pair]
        targets = by_source.positions[source_start : source_starts[pair + 1]]
        sources = by_target.positions[target_start : target_starts[pair + 1]]
        linked = grow_diag_final_and(targets, sources)
        for source in range(len(targets)):
            for target in range(len(sources)):
                if linked[source, target]:
                    links[size, 0], links[size, 1] = source, target
                    if targets[source] == target:
                        probabilities[size] += by_source.probabilities[source_start + source] / 2
                    if sources[target] == source:
                        probabilities[size] += by_target.probabilities[target_start + target] / 2
                    size += 1
        starts[pair + 1] = size
    return links[:size], probabilities[:size], starts


@compiled
def grow_diag_final_and(targets: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Which words are linked, given the target that each source word chose and the source that each target did.

    Keep what both chose; then what one chose, if it touches a link and has a free end; last, if both ends are free.
    """
    chosen: list[tuple[Any, Any]] = [
        (source, np.int64(target)) for source, target in enumerate(targets) if target != UNLINKED
    ]
    for target, source in enumerate(sources):
        if source != UNLINKED:
            chosen.append((np.int64(source), target))
    linked = np.zeros((len(targets), len(sources)), np.bool_)
    free_source, free_target = np.ones(len(targets), np.bool_), np.ones(len(sources), np.bool_)
    for source, target in chosen:
        if targets[source] == target and sources[target] == source:
            linked[source, target], free_source[source], free_target[target] = True, False, False
    growing = True
    while growing:
        growing = False
        for source, target in chosen:
            if (free_source[source] or free_target[target]) and _touches(linked, source, target):
                linked[source, target], free_source[source], free_target[target] = True, False, False
                growing = True
    for source, target in chosen:
        if free_source[source] and free_target[target]:
            linked[source, target], free_source[source], free_target[target] = True, False, False
    return linked


@compiled
def _touches(linked: np.ndarray, source: int, target: int) -> bool:
    for row in range(max(source - 1, 0), min(source + 2, linked.shape[0])):
        for column in range(max(target - 1, 0), min(target + 2, linked.shape[1])):
            if linked[row, column]:
                return True
    return False
