import pytest

from xlmr_transfer.text import kinship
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


def test_a_later_process_needs_no_database_and_a_cache_that_cannot_be_written_is_no_error(monkeypatch, tmp_path):
    lines, in_a_new_process = {"sk": ["slavic", "west", "sk"]}, kinship._ancestors.__wrapped__
    monkeypatch.setattr(kinship, "_from_database", [{}, lines].pop)
    assert in_a_new_process() == in_a_new_process() == lines
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "file"))
    assert in_a_new_process() == {}


def test_a_code_that_several_languoids_share_has_one_line_in_whatever_order_they_come():
    lines = [("fa-AF", ["retired", "drw"]), ("fa-AF", ["iranian", "persian", "prs"])]
    assert kinship._deepest(lines) == kinship._deepest(reversed(lines)) == dict(lines[1:])
