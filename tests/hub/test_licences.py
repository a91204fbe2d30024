import pytest

from xlmr_transfer.hub.licences import may_pass_on, strictest


@pytest.mark.parametrize(
    ("licences", "expected"),
    [
        (["apache-2.0", "CC BY-SA 4.0", "mit"], "cc-by-sa-4.0"),
        (["cc-by-nc-4.0", "gpl-3.0"], "cc-by-nc-4.0"),
        (["cc-by-nc-sa-4.0", "Research only (LDC)"], "research-only-ldc"),
        (["other", None], "unknown"),
        ([], "unknown"),
    ],
)
def test_the_strictest_licence_is_spelt_as_the_hub_wants(licences, expected):
    assert strictest(licences) == expected


def test_only_a_licence_known_to_be_open_lets_data_be_passed_on():
    assert all(map(may_pass_on, ["cc0-1.0", "Apache-2.0", "cc-by-sa-4.0"]))
    assert not any(map(may_pass_on, [None, "", "unknown", "other", "cc", "cc-by-nd-4.0", "cc-by-nc-sa-2.5"]))
