import numpy as np
import pytest

from tests.lookup import lookup_tokenizer
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import Vocabulary
from xlmr_transfer.surgery.wechsel import wechsel_edits

# Their cosines with (3, 4) are none, 0.6, 0.8 and -0.6.
DONOR = {10: (0, 0), 11: (2, 0), 12: (0, 5), 13: (-1, 0)}


def space(lang, vectors):
    pieces = [f"piece{row}" for row in vectors]
    return Vocabulary(lang, list(vectors), pieces, pieces), np.array([*vectors.values()], np.float32).reshape(-1, 2)


def edits_for(recipient, donor=DONOR, **options):
    return wechsel_edits(*space("pl", donor), *space("be", recipient), **options)


@pytest.mark.parametrize(
    ("temperature", "weights"),
    # The first weight is 1 / (1 + exp((0.6 - 0.8) / temperature)).
    [(0.1, [0.880797, 0.119203]), (1, [0.549834, 0.450166]), (0.001, [1, 0])],
)
def test_weights_are_the_softmax_of_the_nearest_cosines(temperature, weights):
    assert edits_for({20: (3, 4)}, k=2, temperature=temperature) == [
        Edit("be", "piece20", 20, ["piece12", "piece11"], [12, 11], pytest.approx(weights, abs=1e-5))
    ]


def test_a_donor_piece_with_no_vector_is_no_source_even_when_sources_run_short():
    assert edits_for({20: (3, 4)}, k=5)[0].source_rows == [12, 11, 13]


def test_donor_pieces_rows_already_set_and_pieces_with_no_vector_are_left_alone():
    recipient = {10: (1, 1), 11: (1, 1), 20: (0, 0), 21: (1, 1), 22: (-1, 0), 23: (1, 0)}
    edits = edits_for(recipient, already_set={21}, k=1)
    assert [(edit.row, edit.source_rows) for edit in edits] == [(22, [13]), (23, [11])]


@pytest.mark.parametrize(("recipient", "donor"), [({}, DONOR), ({20: (1, 1)}, {}), ({20: (1, 1)}, {10: (0, 0)})])
def test_a_side_with_no_vectors_gives_no_edits(recipient, donor):
    assert edits_for(recipient, donor) == []


def test_a_vocabulary_has_no_special_piece_digit_or_punctuation():
    tokenizer = lookup_tokenizer()
    words = ["Anna", "1999", "».", "Кам’янець", "b2", "😀", "\u200b", "<s>", "Anna"]
    vocabulary = Vocabulary.of("uk", words, PieceSplitter.of(tokenizer))
    pieces = ["▁Anna", "▁Кам'янець", "b", "s"]
    assert vocabulary == Vocabulary(
        "uk", tokenizer.convert_tokens_to_ids(pieces), pieces, ["Anna", "Кам'янець", "b", "s"]
    )
