import pytest

from xlmr_transfer.text.kinship import nearest_languages


@pytest.mark.parametrize(
    ("lang", "candidates", "nearest"),
    [
        ("be", "pl ru uk", "uk"),
        ("be", "pl ru en", "ru"),
        ("uk", "be uk", "uk"),
        ("sr-Latn", "sl hr bg", "hr"),
        ("mk", "pl en cs", "pl cs"),
        ("eu", "es und", "es und"),
    ],
)
def test_nearest_languages(lang, candidates, nearest):
    assert nearest_languages(lang, candidates.split()) == nearest.split()
