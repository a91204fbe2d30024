import numpy as np
import pytest

from tests.lookup import LABELS, lookup_network
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import Span
from xlmr_transfer.training.examples import make_examples, piece_targets
from xlmr_transfer.training.plan import plan_batches, rate_factor, step_seed


def supervision(sentences):
    """The pieces and the tags of each example."""
    network = lookup_network()
    network.restores_case = False
    return [
        (
            " ".join(network.tokenizer.convert_ids_to_tokens(example.pieces)),
            " ".join(LABELS[label] for label in example.targets.argmax(axis=1)),
        )
        for example in make_examples(network, sentences)
    ]


def test_every_piece_is_supervised_and_only_the_first_opens():
    sentence = Sentence(["Jo", "Li", "w", "Ur"], [Span(0, 2, "PER"), Span(3, 4, "LOC")])
    assert supervision([sentence]) == [
        ("▁ J o ▁ L i ▁ w ▁ U r", "B-PER I-PER I-PER I-PER I-PER I-PER O O B-LOC I-LOC I-LOC")
    ]


def test_one_sentence_in_four_is_learnt_as_running_text():
    spaced = ("▁ U r ▁ .", "B-LOC I-LOC I-LOC O O")
    running = ("▁ U r .", "B-LOC I-LOC I-LOC O")
    assert supervision([Sentence(["Ur", "."], [Span(0, 1, "LOC")])] * 4) == [spaced] * 3 + [running]


def test_a_name_that_running_text_opens_with_another_piece_is_learnt_in_both_spellings():
    spaced = ("▁ « ▁ U r ▁ » ▁ .", "O O B-LOC I-LOC I-LOC O O O O")
    running = ("▁ « U r ».", "O O B-LOC I-LOC O")
    assert supervision([Sentence(["«", "Ur", "»", "."], [Span(1, 2, "LOC")])] * 4) == [spaced, running] * 4


def test_a_long_sentence_is_learnt_whole_and_an_empty_one_is_skipped():
    examples = supervision([Sentence(["i"] * 600 + ["Warszawa"], [Span(600, 601, "LOC")]), Sentence([], [])])
    assert [len(pieces.split()) for pieces, _ in examples] == [64] * 18 + [49]
    assert " ".join(tags for _, tags in examples) == "O " * 1200 + "B-LOC"


def test_soft_targets_move_from_b_to_i_on_later_pieces():
    spread = piece_targets(np.array([[0.2, 0.5, 0.3], [1, 0, 0], [0, 1, 0]]), [[7, 8], [], [9]])
    np.testing.assert_allclose(spread, [[0.2, 0.5, 0.3], [0.2, 0, 0.8], [0, 1, 0]])


def test_each_epoch_has_every_example_once_in_a_seeded_order_of_its_own():
    plan = plan_batches([5] * 12, epochs=2, budget=20, seed=0)
    assert np.shape(plan) == (6, 4)
    first, second = np.reshape(plan, (2, 12)).tolist()
    assert sorted(first) == sorted(second) == list(range(12))
    assert first != second
    assert plan == plan_batches([5] * 12, 2, 20, seed=0) != plan_batches([5] * 12, 2, 20, seed=1)


@pytest.mark.parametrize(
    ("step", "steps", "factor"), [(0, 100, 0.1), (9, 100, 1), (55, 100, 0.5), (99, 100, 1 / 90), (0, 1, 1)]
)
def test_the_rate_warms_up_and_decays_and_is_never_zero(step, steps, factor):
    assert rate_factor(step, steps) == pytest.approx(factor)


def test_dropout_differs_by_seed_step_and_rank():
    assert len({step_seed(*key) for key in np.ndindex(3, 3, 3)}) == 27
