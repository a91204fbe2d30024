"""The docs' figures against the result files."""

import re

import pytest

from benchmarks.tables import MARKED, PAGES, with_current_tables
from benchmarks.tables.cells import ROOT, over_seeds


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_those_of_the_result_files(page):
    text = page.read_text(encoding="utf-8")
    assert with_current_tables(text) == text, "run python -m benchmarks.tables"


@pytest.mark.parametrize("page", ["results.md", "speed.md"])
def test_no_table_of_figures_is_written_by_hand(page):
    unmarked = MARKED.sub("", (ROOT / "docs" / page).read_text(encoding="utf-8"))
    assert not re.findall(r"(?m)^\|.*\| [\d.,]+ \|", unmarked)


def test_make_has_a_rule_for_each_result_file():
    rules = re.findall(r"(?m)^results/(\S+):", (ROOT / "benchmarks/results.mk").read_text(encoding="utf-8"))
    made = re.compile("|".join(re.escape(rule).replace("%", r"\w+") for rule in rules))
    assert [path.name for path in ROOT.glob("results/*") if not made.fullmatch(path.name)] == []


def test_an_interval_over_three_seeds_is_students():
    assert over_seeds([70, 71, 72]) == "71.0 ± 2.5" and over_seeds([-1.24], "+") == "−1.2"
