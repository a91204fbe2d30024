import pytest

from xlmr_transfer.scoring.error_types import count_kinds, slices_of
from xlmr_transfer.text.spans import Span, to_spans


def test_each_gold_entity_has_one_fate_and_a_span_that_touches_none_is_spurious():
    gold = to_spans(["B-PER", "B-PER", "I-PER", "B-LOC", "B-LOC", "O", "B-ORG", "I-ORG"])
    found = to_spans(["B-PER", "B-PER", "O", "B-ORG", "O", "B-ORG", "B-LOC", "B-PER"])
    counts = {
        type_: {kind: count for kind, count in kinds.items() if count}
        for type_, kinds in count_kinds([gold], [found]).items()
    }
    assert counts == {
        "LOC": {"wrong type": 1, "missed": 1},
        "ORG": {"wrong boundary": 1, "spurious": 1},
        "PER": {"correct": 1, "wrong boundary": 1},
    }


@pytest.mark.parametrize(
    ("text", "start", "end", "slices"),
    [
        ("w NATO .", 1, 2, ["acronyms"]),
        ("в « Газпроме » .", 2, 3, ["quoted names", "unseen names"]),
        ("w „ Nato ” .", 1, 4, ["quoted names"]),
        ("J . Nowak mówi", 0, 3, ["unseen names"]),
        ("Teatr imienia Juliusza Słowackiego", 0, 4, ["unseen names", "long spans"]),
    ],
)
def test_slices(text, start, end, slices):
    assert slices_of(text.split(), Span(start, end, "ORG"), seen={"nato"}) == slices
