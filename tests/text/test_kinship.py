import pytest

from xlmr_transfer.text.kinship import nearest_languages


@pytest.mark.parametrize(
    ("lang", "candidates", "nearest"),
    [
        ("be", "pl ru uk", "ru uk"),
        ("rue", "pl ru uk", "uk"),
        ("zul", "en sw xh yo", "xh"),
        ("ny", "en ha sw yo", "sw"),
        ("mt", "ar en it", "ar"),
        ("fi", "et hu sv", "et"),
        ("prs", "fa hi", "fa"),
        ("be", "pl ru en", "ru"),
        ("uk", "be uk", "uk"),
        ("sr-Latn", "sl hr bg", "hr"),
        ("mk", "pl en cs", "pl cs"),
        ("eu", "es und", "es und"),
    ],
)
def test_nearest_languages(lang, candidates, nearest):
    assert nearest_languages(lang, candidates.split()) == nearest.split()
