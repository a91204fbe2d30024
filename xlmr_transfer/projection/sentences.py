"""One target sentence with its projected labels."""

from collections.abc import Sequence

import numpy as np

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.projection.repair import repaired, without_prefixes
from xlmr_transfer.projection.voting import Weights, Witness, coverage, normalised, vote
from xlmr_transfer.text.spans import OUTSIDE, runs


def project_sentence(
    words: list[str], witnesses: Sequence[Witness], types: Sequence[str], weights: Weights = "both", repair: bool = True
) -> Sentence:
    votes = vote(len(words), witnesses, 1 + len(types), weights)
    ballots = normalised(without_prefixes(votes, words) if repair else votes)
    elected = ballots.argmax(axis=1)
    spans = repaired(words, ballots, witnesses, types) if repair else runs(elected.tolist(), types)
    final = np.zeros(len(words), int)
    for span in spans:
        final[span.start : span.end] = 1 + types.index(span.type)
    # Where a repair overrules the vote, the ballot follows it.
    ballots[final != elected] = np.eye(1 + len(types))[final[final != elected]]
    by_type = dict(zip([OUTSIDE, *types], ballots.T.astype(float).round(4).tolist(), strict=True))
    return Sentence(words, spans, ballots=by_type, coverage=round(coverage(len(words), witnesses), 4))
