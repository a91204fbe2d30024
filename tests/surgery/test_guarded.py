import numpy as np
import pytest

from xlmr_transfer.surgery.guarded import guarded_edits
from xlmr_transfer.surgery.vocabulary import Vocabulary


def vocabulary(lang, first_row, pieces):
    return Vocabulary(lang, list(range(first_row, first_row + len(pieces))), pieces, [p.lstrip("▁") for p in pieces])


def test_a_row_moves_part_of_the_way_to_the_nearest_piece_of_its_case_and_position():
    donor = vocabulary("pl", 0, ["▁róża", "Róża", "▁Róża", "▁Wisła"])
    recipient = vocabulary("ru", 10, ["▁Роза", "▁ООН"])
    donor_vectors = np.array([[1, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    (edit,) = guarded_edits(donor, donor_vectors, recipient, np.array([[1, 0], [1, 0]], np.float32), strength=0.25, k=1)
    assert (edit.source_pieces, edit.source_rows) == (["▁Роза", "▁Róża"], [10, 2])
    assert edit.weights == pytest.approx([0.75, 0.25])
