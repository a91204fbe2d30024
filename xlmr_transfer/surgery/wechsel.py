"""M2, one step of iterative WECHSEL: each recipient piece becomes a mean of its nearest donor pieces."""

from collections.abc import Collection

import numpy as np
from scipy.special import softmax

from xlmr_transfer.lexical.neighbours import nearest
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import Vocabulary


def wechsel_edits(
    donor: Vocabulary,
    donor_vectors: np.ndarray,
    recipient: Vocabulary,
    recipient_vectors: np.ndarray,
    *,
    already_set: Collection[int] = (),
    k: int = 5,
    temperature: float = 0.1,
) -> list[Edit]:
    """The vectors are in one aligned space, a row for each piece; all zeros means that the piece has none.

    Pieces that the donor uses too, or that an earlier recipient has set, are left alone.
    """
    untouchable = {*donor.rows, *already_set}
    sources = np.flatnonzero(donor_vectors.any(axis=1))
    targets = [i for i in np.flatnonzero(recipient_vectors.any(axis=1)) if recipient.rows[i] not in untouchable]
    if not targets or not len(sources):
        return []
    cosines, neighbours = nearest(recipient_vectors[targets], donor_vectors[sources], k)
    weights = softmax(cosines.astype(np.float64) / temperature, axis=1)
    return [
        Edit(
            recipient.lang,
            recipient.pieces[target],
            recipient.rows[target],
            [donor.pieces[source] for source in chosen],
            [donor.rows[source] for source in chosen],
            shares.tolist(),
        )
        for target, chosen, shares in zip(targets, sources[neighbours], weights, strict=True)
    ]
