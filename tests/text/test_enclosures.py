import random
from itertools import pairwise

import pytest

from xlmr_transfer.text.enclosures import paired
from xlmr_transfer.text.spans import Span


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("в « Газпроме » .", [(1, 2), (2, 4)], ["Газпроме"]),
        ("в « Газпроме » .", [(1, 3)], ["Газпроме"]),
        ("в « Газпроме » .", [(1, 4)], ["« Газпроме »"]),
        ("Университета „ Макмастър “ .", [(0, 3)], ["Университета „ Макмастър “"]),
        ("Университета „ Макмастър “ .", [(0, 3), (3, 4)], ["Университета „ Макмастър “"]),
        ('ГД " Пожарна " Банк "', [(0, 3), (3, 6)], ['ГД " Пожарна', '" Банк "']),
        ("ООО « Газпром", [(0, 3)], ["ООО « Газпром"]),
        ("ООО « Фирма « Заря »", [(0, 6)], ["ООО « Фирма « Заря »"]),
        ("Frankfurt ( Oder ) ( UE )", [(0, 3), (5, 7)], ["Frankfurt ( Oder )", "UE"]),
        ("( « Заря » )", [(0, 3)], ["Заря"]),
        ("Lloyds ' $", [(0, 2), (2, 3)], ["Lloyds '", "$"]),
    ],
)
def test_an_entity_holds_both_marks_of_a_pair_or_neither(text, given, expected):
    words = text.split()
    spans = paired([Span(start, end, "ORG") for start, end in given], words)
    assert [" ".join(words[span.start : span.end]) for span in spans] == expected


def test_spans_stay_apart_and_keep_every_word_that_is_no_mark():
    draw = random.Random(0)
    for _ in range(2000):
        words = draw.choices(["a", "a", "«", "»", '"', "(", ")", "]"], k=8)
        given = [Span(*edges, "ORG") for edges in pairwise(sorted(draw.sample(range(9), 5))) if draw.random() < 0.7]
        spans = list(paired(given, words))
        assert all(one.end <= other.start for one, other in pairwise(spans))
        named = [[place for place in range(*span[:2]) if words[place] == "a"] for span in given]
        assert [[place for place in range(*span[:2]) if words[place] == "a"] for span in spans] == [
            *filter(None, named)
        ]
