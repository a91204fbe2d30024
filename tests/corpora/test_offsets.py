import json

import pytest

from tests.reading import opened, write
from xlmr_transfer import UserError


def mentions(folder, *records, **options):
    lines = "".join(
        json.dumps({"text": text, "label": [[*edges, "X"] for edges in spans]}) + "\n" for text, spans in records
    )
    rows = opened(write(folder, {"a.jsonl": lines}) / "a.jsonl", **options).split("all")
    return [row.mention(span) for row in rows for span in row.spans]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("🎉 Ewa Lis zna Brno dobrze", [(2, 9), (14, 18)]),
        ("🎉 Ewa Lis zna Brno dobrze", [(3, 10), (15, 19)]),
        ("🎉 Ewa Lis zna Brno dobrze", [(3, 11), (15, 20)]),  # as a double click selects: with the space
        ("Ọ\u0300ṣun: Ewa Lis zna Brno dobrze", [(6, 13), (18, 22)]),
        ("Hej\r\nEwa Lis\r\nzna Brno dobrze", [(4, 11), (16, 20)]),
        ("🎉\r\nEwa Lis\r\n🎉 zna Brno dobrze", [(3, 10), (18, 22)]),
    ],
)
def test_the_counting_is_the_one_that_puts_spans_on_words(tmp_path, text, spans):
    assert mentions(tmp_path, (text, spans)) == ["Ewa Lis", "Brno"]


DOUBTFUL = ("🎉🎉🎉🎉 Ewa Ola idą", [(9, 12)])


def test_two_countings_that_both_fit_are_refused_until_one_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.jsonl:1: several.*--offsets.*'Ola' in code-points, 'Ewa' in utf-16"):
        mentions(tmp_path, DOUBTFUL)
    assert mentions(tmp_path, DOUBTFUL, offsets="utf-16") == ["Ewa"]


def test_one_record_settles_the_counting_for_the_whole_file(tmp_path):
    assert mentions(tmp_path, DOUBTFUL, ("🎉 Brno śpi", [(3, 7)])) == ["Ewa", "Brno"]


def test_records_that_count_in_different_ways_are_refused(tmp_path):
    with pytest.raises(UserError, match="no way of counting"):
        mentions(tmp_path, ("🎉 Brno śpi", [(2, 6)]), ("🎉 Brno śpi", [(3, 7)]))


def test_a_few_spans_may_be_parts_of_words(tmp_path):
    whole, part = ("🎉 Brno śpi", [(3, 7)]), ("🎉 uThabo śpi", [(4, 9)])
    assert mentions(tmp_path, *[whole] * 5, part) == ["Brno"] * 5 + ["Thabo"]
