import numpy as np
import pytest

from xlmr_transfer.projection.aligners.links import Link
from xlmr_transfer.projection.repair import is_complete
from xlmr_transfer.projection.sentences import project_sentence
from xlmr_transfer.projection.voting import Witness, coverage, vote
from xlmr_transfer.text.spans import to_spans

TYPES = ["LOC", "PER"]
# Two sources on the three words of a target sentence. The columns are O, LOC and PER.
SURE_BUT_BADLY_LINKED = Witness(
    np.array([[0.1, 0.0, 0.9], [1.0, 0.0, 0.0]]), [0, -1], [Link(0, 0, 0.2), Link(1, 1, 1.0)], ["Paris", "sleeps"]
)
UNSURE_BUT_WELL_LINKED = Witness(np.array([[0.0, 0.6, 0.4]]), [0], [Link(0, 0, 0.9)], ["Paris"])
WITNESSES = [SURE_BUT_BADLY_LINKED, UNSURE_BUT_WELL_LINKED]


@pytest.mark.parametrize(
    ("weights", "ballot"),
    [
        ("none", [0, 1, 1]),
        ("link", [0, 0.9, 0.2]),
        ("tagger", [0.1, 0.6, 0.9 + 0.4]),
        ("both", [0.1 * 0.2, 0.6 * 0.9, 0.9 * 0.2 + 0.4 * 0.9]),
    ],
)
def test_algorithm_1_worked_by_hand(weights, ballot):
    np.testing.assert_allclose(vote(3, WITNESSES, 3, weights), [ballot, [1, 0, 0], [0, 0, 0]], atol=1e-6)


def test_the_weights_decide_the_label_and_an_unlinked_word_is_outside():
    words = ["paříž", "spí", "tiše"]
    assert project_sentence(words, WITNESSES, TYPES, "link").tags == ["B-LOC", "O", "O"]
    sentence = project_sentence(words, WITNESSES, TYPES, "tagger")
    assert sentence.tags == ["B-PER", "O", "O"]
    assert sentence.ballots == {"O": [0.05, 1, 1], "LOC": [0.3, 0, 0], "PER": [0.65, 0, 0]}
    assert coverage(3, WITNESSES) == pytest.approx((2 / 3 + 1 / 3) / 2)


def witness(tags, links, text=None):
    classes, entities = np.zeros(len(tags.split()), int), np.full(len(tags.split()), -1)
    for number, span in enumerate(to_spans(tags.split())):
        classes[span.start : span.end], entities[span.start : span.end] = 1 + TYPES.index(span.type), number
    linked = [Link(*map(int, link.split("-")), 1.0) for link in links.split()]
    return Witness(np.eye(3)[classes], entities, linked, (text or tags).split())


@pytest.mark.parametrize(
    ("target", "tags", "links", "plain", "repaired"),
    [
        ("Ústí nad Labem", "B-LOC I-LOC", "0-0 1-2", "B-LOC O B-LOC", "B-LOC I-LOC I-LOC"),
        ("Brno a Zlín", "B-LOC O B-LOC", "0-0 2-2", "B-LOC O B-LOC", "B-LOC O B-LOC"),
        ("Anně Petra", "B-PER O B-PER", "0-1 2-0", "B-PER I-PER", "B-PER B-PER"),
        ("« Анна »", "B-PER", "0-0 0-1 0-2", "B-PER I-PER I-PER", "O B-PER O"),
        ("「 安娜 」 。", "B-PER", "0-1 0-2 0-3", "O B-PER I-PER I-PER", "O B-PER O O"),
        ("J . Novák", "B-PER I-PER", "0-0 0-1 1-2", "B-PER I-PER I-PER", "B-PER I-PER I-PER"),
        ("Jan a b c Novák", "B-PER I-PER", "0-0 1-4", "B-PER O O O B-PER", "B-PER O O O B-PER"),
    ],
)
def test_span_repair(target, tags, links, plain, repaired):
    heard = [witness(tags, links)]
    assert project_sentence(target.split(), heard, TYPES, repair=False).tags == plain.split()
    sentence = project_sentence(target.split(), heard, TYPES)
    assert sentence.tags == repaired.split()
    assert sentence.ballots["O"] == [float(tag == "O") for tag in repaired.split()]


def test_a_name_keeps_the_prefix_that_other_words_are_linked_to():
    heard = [witness("O O B-LOC", "0-0 1-0 2-0")]
    assert project_sentence(["eLebhanon"], heard, TYPES).tags == ["B-LOC"]
    assert project_sentence(["eLebhanon"], heard, TYPES, repair=False).tags == ["O"]
    assert project_sentence(["kuyo"], heard, TYPES).tags == ["O"]


@pytest.mark.parametrize(
    ("source", "target", "tags"),
    [("Al Amin", "u - Alamin", "O O B-PER"), ("al Amin", "al - Amin", "B-PER I-PER I-PER")],
)
def test_a_name_opens_in_lower_case_only_if_it_does_in_the_source(source, target, tags):
    assert project_sentence(target.split(), [witness("B-PER I-PER", "0-0 1-2", source)], TYPES).tags == tags.split()


@pytest.mark.parametrize(("links", "complete"), [("0-0 2-1", True), ("0-0", False), ("0-0 2-1 2-5", False)])
def test_a_sentence_is_complete_if_no_entity_is_lost_or_broken(links, complete):
    heard = [witness("B-PER O B-LOC", links)]
    assert is_complete(project_sentence(list("ABCDEF"), heard, TYPES).spans, heard) == complete
