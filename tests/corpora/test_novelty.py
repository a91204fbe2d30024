import pytest

from xlmr_transfer.corpora.novelty import by_new_names, rich_sample
from xlmr_transfer.corpora.rows import Sentence, count_words


def test_a_name_that_was_drawn_gives_way_to_a_new_one():
    texts = ["It rained.", "We met Anna and Olga.", "We saw Olga and Anna.", "We met Anna and Piotr."]
    assert list(by_new_names(texts)) == [1, 3, 2, 0]


@pytest.mark.parametrize("named", ["Uhlala eThekwini manje", "NATO wird tagen", "Он читал « Правду »"])
def test_prefixed_names_acronyms_and_quoted_names_count_but_an_opening_capital_does_not(named):
    assert list(by_new_names(["Yes. Rain", named])) == [1, 0]


def test_a_rich_sample_spends_its_budget_on_names_and_keeps_the_order():
    rows = [Sentence(["we", "met", f"Name{letter}" if letter in "dmx" else letter], []) for letter in "abcdmnoxyz"]
    assert [row.tokens[2] for row in rich_sample(rows, 9, seed=0)] == ["Named", "Namem", "Namex"]
    assert rich_sample(rows, None, seed=0) == rich_sample(rows, 1000, seed=0) == rows


def test_a_script_with_no_capitals_is_sampled_from_all_over_by_the_seed():
    rows = [Sentence(["ሰላም", str(number)], []) for number in range(100)]
    drawn = rich_sample(rows, 20, seed=0)
    assert count_words(drawn) == 20 and drawn != rich_sample(rows, 20, seed=1)
    assert {int(row.tokens[1]) // 50 for row in drawn} == {0, 1}
