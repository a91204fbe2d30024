"""Guarded surgery: a row moves only part of the way, and only towards donor pieces of its own shape.

A tagger leans on whether a piece is capitalised and whether it opens a word. M2's neighbours keep neither.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import Vocabulary
from xlmr_transfer.surgery.wechsel import wechsel_edits

STRENGTHS = (0.1, 0.25)  # development data chooses among these, and no edit at all


def guarded_edits(
    donor: Vocabulary,
    donor_vectors: np.ndarray,
    recipient: Vocabulary,
    recipient_vectors: np.ndarray,
    *,
    strength: float,
    already_set: Collection[int] = (),
    k: int = 5,
    temperature: float = 0.1,
) -> list[Edit]:
    """As `wechsel_edits`, but the neighbours share `strength` of the new row, and the old row keeps the rest."""
    donor_shapes, edits = _by_shape(donor), []
    for shape, own in _by_shape(recipient).items():
        theirs = donor_shapes[shape]
        spaces = _some(donor, theirs), donor_vectors[theirs], _some(recipient, own), recipient_vectors[own]
        edits += wechsel_edits(*spaces, already_set=already_set, k=k, temperature=temperature)
    return [
        replace(
            edit,
            source_pieces=[edit.piece, *edit.source_pieces],
            source_rows=[edit.row, *edit.source_rows],
            weights=[1 - strength, *(strength * weight for weight in edit.weights)],
        )
        for edit in sorted(edits, key=lambda edit: edit.row)
    ]


def _by_shape(vocabulary: Vocabulary) -> dict[tuple[str, bool, bool], list[int]]:
    groups = defaultdict(list)
    for index, (piece, spelling) in enumerate(zip(vocabulary.pieces, vocabulary.spellings, strict=True)):
        position = piece[0] if piece.startswith(("▁", "Ġ", "##")) else ""
        groups[position, spelling[0].isupper(), len(spelling) > 1 and spelling.isupper()].append(index)
    return groups


def _some(vocabulary: Vocabulary, indices: Sequence[int]) -> Vocabulary:
    rows, pieces, spellings = vocabulary.rows, vocabulary.pieces, vocabulary.spellings
    return Vocabulary(
        vocabulary.lang, [rows[i] for i in indices], [pieces[i] for i in indices], [spellings[i] for i in indices]
    )
