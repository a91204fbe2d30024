"""An entity's score: the chance that its type and both its edges are right."""

import math
from collections.abc import Sequence

import numpy as np

from xlmr_transfer.text.spans import Span

CALIBRATION_KEY = "xlmr_transfer_calibration"  # in config.json
# A weight for each kind of evidence, then a bias. These make the score the mean probability of the entity's type.
UNCALIBRATED = (1.0, 0.0, 0.0)

Evidence = Sequence[float]


def evidence(probabilities: np.ndarray, span: Span, types: Sequence[str]) -> Evidence:
    """Two log-odds: of the entity's type, as a mean over its words, and of the least sure decision that shaped it."""
    begin = 1 + 2 * types.index(span.type)
    rows = probabilities[span.start : span.end + 1, begin : begin + 2].tolist()
    inside, after = rows[: span.end - span.start], rows[span.end - span.start :]
    decisions = [inside[0][0], *(goes_on for _, goes_on in inside[1:]), *(1 - goes_on for _, goes_on in after)]
    return [_log_odds(sum(map(sum, inside)) / len(inside)), _log_odds(min(decisions))]


def score(found: Evidence, calibration: Sequence[float]) -> float:
    *weights, bias = calibration
    log_odds = bias + sum(weight * value for weight, value in zip(weights, found, strict=True))
    return (1 + math.tanh(log_odds / 2)) / 2


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(probability / (1 - probability))
