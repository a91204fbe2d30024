"""Algorithm 1 of the projection paper: source words vote on the label of each target word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xlmr_transfer.projection.aligners.links import Link

Weights = Literal["none", "link", "tagger", "both"]


@dataclass(frozen=True)
class Witness:
    """What one source language has to say about a sentence."""

    shares: np.ndarray  # [source words, O and the types]: the source tagger's distribution
    entities: Sequence[int]  # for each source word, the number of the entity that it is in, or -1
    links: Sequence[Link]
    words: Sequence[str]


def vote(length: int, witnesses: Sequence[Witness], classes: int, weights: Weights = "both") -> np.ndarray:
    """BALLOT(l | target word) = the sum over source words of p(l | source word) × a(source word, target word).

    Votes are over types, since B and I do not survive reordering. A word with no link has an empty ballot.
    """
    ballots = np.zeros((length, classes), np.float32)
    for witness in witnesses:
        shares = witness.shares if weights in ("tagger", "both") else np.eye(classes)[witness.shares.argmax(axis=1)]
        for source, target, probability in witness.links:
            ballots[target] += shares[source] * (probability if weights in ("link", "both") else 1)
    return ballots


def normalised(ballots: np.ndarray) -> np.ndarray:
    """Each ballot as a distribution. An empty one is O."""
    totals = ballots.sum(axis=1, keepdims=True)
    shares = ballots / np.where(totals > 0, totals, 1)
    shares[totals[:, 0] == 0, 0] = 1
    return shares


def coverage(length: int, witnesses: Sequence[Witness]) -> float:
    """The share of target words that have a link, as a mean over the sources."""
    return float(np.mean([len({link.target for link in witness.links}) for witness in witnesses])) / max(1, length)


def confidence(witnesses: Sequence[Witness]) -> float:
    """How sure the source taggers are of their words, as a mean over the sources."""
    return float(np.mean([witness.shares.max(axis=1).mean() if len(witness.shares) else 0 for witness in witnesses]))
