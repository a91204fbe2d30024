from dataclasses import replace

import pytest

from xlmr_transfer.errors import UserError
from xlmr_transfer.scoring.results import Results, ladder_rows

GAIN = {"value": 0.025, "low": -0.01, "high": 0.06}
RESULTS = Results(
    key="key",
    control="control",
    best="wechsel",
    selection={"control": 0.5, "wechsel": 2 / 3},
    development={},
    tests={"starter": {"be": {"control": {"f1": 0.7}, "wechsel": {"f1": 0.725, "difference": GAIN}}}},
    data=[],
    settings={},
    environment={},
    stages=[],
)


def test_results_come_back_rounded_to_six_figures(tmp_path):
    RESULTS.save(tmp_path / "results.json")
    assert Results.load(tmp_path / "results.json") == replace(RESULTS, selection={"control": 0.5, "wechsel": 0.666667})


@pytest.mark.parametrize("content", ['{"format": 99}', "[]", "{"])
def test_another_file_is_refused_by_name(content, tmp_path):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(UserError, match=r"other\.json is no"):
        Results.load(tmp_path / "other.json")


def test_the_summary_shows_each_method_beside_the_control():
    assert RESULTS.summary().splitlines() == [
        "starter: entity F1",
        "",
        "| language | control | wechsel |  difference [95%] |",
        "| -------- | ------: | ------: | ----------------: |",
        "| be       |    70.0 |    72.5 | +2.5 [-1.0, +6.0] |",
        "",
        "Best on development data: wechsel (control 50.0, wechsel 66.7).",
    ]


def test_a_summary_of_many_methods_leaves_their_intervals_to_the_report():
    arms = {"control": {"f1": 0.7}} | {arm: {"f1": 0.725, "difference": GAIN} for arm in ("joint", "wechsel", "random")}
    summary = replace(RESULTS, selection=dict.fromkeys(arms, 0.5), tests={"starter": {"be": arms}}).summary()
    assert summary.splitlines()[2] == "| language | control | joint | wechsel | random |"


def test_a_rung_that_is_not_set_against_the_one_below_names_its_rival():
    scores = {"starter": {"f1": 0.7, "difference": GAIN}}
    arms = [("donors", None), ("joint", "donors"), ("wechsel", "control")]
    ladder = [{"step": arm, "arm": arm, "against": against, "scores": scores} for arm, against in arms]
    assert [row[1] for row in ladder_rows(ladder)[1:]] == ["donors", "joint", "wechsel, against control"]
