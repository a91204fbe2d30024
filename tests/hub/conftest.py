import pytest

from tests.hub_stand_in import standing_in
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import Span


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path_factory):
    with standing_in(monkeypatch, tmp_path_factory.mktemp("home")) as hub:
        yield hub


@pytest.fixture
def splits():
    """Norwegian has two splits, Polish has one, and only one row has raw text."""
    raw = {"text": "Jean-Luc śpi", "offsets": [(0, 4), (4, 5), (5, 8), (9, 12)]}
    return {
        "train": [
            Sentence(["Kari", "bor", "i", "Oslo"], [Span(0, 1, "PER"), Span(3, 4, "LOC")], "a", "no", "1"),
            Sentence(["Jean", "-", "Luc", "śpi"], [Span(0, 3, "PER", "Q1")], "b", "pl", "2", **raw),
        ],
        "test": [Sentence(["Det", "regner"], [], "c", "no", "3")],
    }
