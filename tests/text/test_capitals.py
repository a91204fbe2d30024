import pytest

from xlmr_transfer.text.capitals import from_first_capital
from xlmr_transfer.text.spans import Span


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("u - Ayanda", ["Ayanda"]),
        ("steeti", []),
        ("eThekwini yonke", ["eThekwini yonke"]),
        ("5th Avenue", ["5th Avenue"]),
        ("« Правда »", ["« Правда »"]),
        ("თბილისი", ["თბილისი"]),
        ("አዲስ አበባ", ["አዲስ አበባ"]),
    ],
)
def test_lower_case_openings_go_only_where_the_script_has_capitals_for_names(text, kept):
    words = ["BBC", *text.split()]
    assert [" ".join(words[s.start : s.end]) for s in from_first_capital([Span(1, len(words), "LOC")], words)] == kept


def test_a_sentence_in_lower_case_keeps_its_entities():
    assert from_first_capital([Span(1, 2, "LOC")], ["in", "kano"]) == [Span(1, 2, "LOC")]
