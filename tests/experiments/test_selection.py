import pytest

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.comparison import selection
from xlmr_transfer.text.spans import Span

NAME = [Span(0, 1, "PER")]
PARTS = [Part("news", lang, [Sentence(["Jan"], NAME, f"{n}") for n in range(100)]) for lang in ("cs", "sl")]


@pytest.mark.parametrize(
    ("found", "winner"), [((60, 60), "none"), ((55, 59), "none"), ((80, 59), "step"), ((100, 45), "none")]
)
def test_a_step_has_to_gain_and_to_harm_no_language(monkeypatch, found, winner):
    """A model here is how many of each language's hundred names it finds."""
    monkeypatch.setattr(selection, "predict", lambda counts, *_: [[NAME] * n + [[]] * (100 - n) for n in counts])
    assert (
        selection.Judge(PARTS, ["PER"], False).verdict("a step", {"none": (60, 60), "step": found})["winner"] == winner
    )
