import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score

from xlmr_transfer.scoring.entities import entity_scores

tags = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])


@pytest.mark.parametrize(
    ("gold", "predicted", "f1", "support"),
    [
        ("PER O ORG O LOC", "PER O O O LOC", 0.8, 3),
        ("I-PER I-PER O I-LOC", "I-PER I-PER O I-LOC", 1, 2),
        ("B-PER I-PER O B-LOC", "I-PER I-PER O I-LOC", 1, 2),
        ("B-PER E-PER S-PER", "PER I-PER PER", 1, 2),
        ("B-PER I-PER", "B-PER O", 0, 1),
        ("B-work- B-work", "B-work B-work", 0.5, 2),
        ("O O", "B-PER O", 0, 0),
        ("O O", "O O", 0, 0),
    ],
)
def test_f1_in_any_scheme_with_no_network(gold, predicted, f1, support):
    scores = entity_scores([gold.split()], [predicted.split()])
    assert (scores["f1"], scores["support"]) == (pytest.approx(f1), support)


def test_scores_are_micro_averaged_and_given_for_each_type():
    assert entity_scores([["B-PER"], [], ["I-PER", "B-LOC", "O"]], [["B-PER"], [], ["B-ORG", "B-LOC", "B-LOC"]]) == {
        "precision": 1 / 2,
        "recall": 2 / 3,
        "f1": pytest.approx(4 / 7),
        "support": 3,
        "types": {
            "LOC": {"precision": 1 / 2, "recall": 1, "f1": 2 / 3, "support": 1},
            "ORG": {"precision": 0, "recall": 0, "f1": 0, "support": 0},
            "PER": {"precision": 1, "recall": 1 / 2, "f1": 2 / 3, "support": 2},
        },
    }


@given(st.lists(st.lists(st.tuples(tags, tags), min_size=1), min_size=1))
def test_f1_agrees_with_conlleval_rules_on_iob_tags(pairs):
    gold, predicted = ([[pair[side] for pair in row] for row in pairs] for side in (0, 1))
    assert entity_scores(gold, predicted)["f1"] == pytest.approx(f1_score(gold, predicted, zero_division=0))
