import json

import numpy as np
import pytest

from tests.tiny import tiny_settings
from xlmr_transfer import Tagger, TransferConfig, load_corpus, transfer
from xlmr_transfer.corpora.rows import from_dataset
from xlmr_transfer.evaluation.calibration import calibrate
from xlmr_transfer.text.confidence import UNCALIBRATED, evidence, score
from xlmr_transfer.text.spans import Span, to_characters


def test_the_evidence_is_the_type_and_the_least_sure_decision():
    rows = np.array([[0.1, 0.8, 0.1], [0.3, 0.0, 0.7], [0.6, 0.0, 0.4]])  # O, B and I
    for end, shares in [(2, (0.8, 0.6)), (3, (2 / 3, 0.4))]:
        found = evidence(rows, Span(0, end, "PER"), ["PER"])
        assert (score(found, UNCALIBRATED), score(found, [0, 1, 0])) == pytest.approx(shares)


def test_overconfident_scores_come_down_to_the_share_that_is_right():
    seen = [([6.0, 5.0], n < 180) for n in range(200)] + [([3.0, 1.0], n < 100) for n in range(200)]
    assert [score(found, calibrate(seen)) for found in ([6, 5], [3, 1])] == pytest.approx([0.9, 0.5], abs=0.01)
    assert calibrate(seen[:190]) == UNCALIBRATED


def test_a_runs_model_scores_its_development_entities_as_often_right_as_they_are(tiny_encoder, tmp_path):
    changes = {"recipients": [], "methods": [], "development": ["starter:cs@all"], "donor_epochs": 15}
    best = transfer(TransferConfig(**tiny_settings(tiny_encoder, tmp_path, **changes))).best
    rows, tagger = from_dataset(load_corpus("starter:cs@all")["all"]), Tagger.from_pretrained(best)
    found = [
        (entity["score"], (entity["start"], entity["end"], entity["type"]) in gold)
        for row, entities in zip(rows, tagger.tag([row.text for row in rows]), strict=True)
        for gold in [{to_characters(span, row.offsets)[:3] for span in row.spans}]
        for entity in entities
    ]
    promised, right = np.mean(found, axis=0)
    assert promised == pytest.approx(right, abs=0.02) and right < 0.6
    assert json.loads((best / "config.json").read_text())["xlmr_transfer_calibration"] == tagger.backend.calibration
