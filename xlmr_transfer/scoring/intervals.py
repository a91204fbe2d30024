"""Paired bootstrap intervals for a difference in entity F1."""

from collections.abc import Sequence

import numpy as np

from xlmr_transfer.text.spans import Span

DRAWS = 2000


def tally(gold: Sequence[Sequence[Span]], predicted: Sequence[Sequence[Span]]) -> np.ndarray:
    """For each sentence, the numerator and the denominator of F1."""
    counts = [
        (2 * len({span[:3] for span in truth} & {span[:3] for span in found}), len(truth) + len(found))
        for truth, found in zip(gold, predicted, strict=True)
    ]
    return np.array(counts, np.float64).reshape(-1, 2)


def resampled_f1(counts: np.ndarray, units: Sequence[Sequence[int]], seed: int) -> np.ndarray:
    """F1 on each of `DRAWS` resamples of the units (documents, or sentences).

    The same seed draws the same units, so the draws of two systems are paired and can be subtracted.
    """
    totals = np.array([counts[list(unit)].sum(axis=0) for unit in units])
    random = np.random.default_rng(seed)
    draws = np.array([totals[random.integers(len(units), size=len(units))].sum(axis=0) for _ in range(DRAWS)])
    return draws[:, 0] / np.maximum(draws[:, 1], 1)


def interval(value: float, draws: np.ndarray) -> dict[str, float]:
    """A value with the middle 95% of its draws."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return {"value": float(value), "low": float(low), "high": float(high)}
