from collections import Counter
from dataclasses import replace

import pytest

from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, transfer
from xlmr_transfer.experiments.arms import TransferArms
from xlmr_transfer.experiments.stages import Stages
from xlmr_transfer.experiments.transfer_data import TransferData


@pytest.fixture
def config(tiny_encoder, tmp_path):
    settings = tiny_settings(tiny_encoder, tmp_path, donor_epochs=1, unlabelled=[], aligner_model=tiny_encoder)
    return TransferConfig(**settings | {"methods": TransferConfig().methods})


def arms_of(config, **changes):
    config = replace(config, **changes)
    return TransferArms(config, TransferData(config), Stages(config.output_dir)).arms()


def test_the_methods_follow_from_what_the_user_has(config):
    assert list(arms_of(config, recipients=["be"])) == ["control"]
    assert list(arms_of(config)) == ["control", "joint"]


def test_joint_training_goes_on_from_the_donors_and_repeats_a_few_recipient_sentences(config):
    arms = arms_of(config, recipients=["starter:ru,cs"], recipient_words=100)
    assert arms["joint"].parents[0].title == "donor"
    repeats = Counter((row.lang, row.id) for row in arms["joint"].sentences)
    assert {(lang, times) for (lang, _), times in repeats.items()} == {("pl", 1), ("ru", 4), ("cs", 4)}


def test_parallel_text_is_projected_from_the_three_nearest_labelled_languages(config):
    run = transfer(replace(config, donors=["starter:en,pl,cs"], parallel=["starter"], parallel_sentences=20))
    assert list(run.results.selection) == ["control", "joint", "projection"]
    assert any(remark.startswith("Projection into be. Sources: ru, pl, cs.") for remark in run.results.remarks)
    assert "One sentence's links and votes" in run.report.read_text()


def test_what_would_go_unused_is_said(config):
    assert "Only embedding surgery reads" in TransferData(replace(config, unlabelled=["starter:be"])).remarks[-1]
    with pytest.raises(UserError, match="--parallel has no text in a language of --recipients"):
        TransferData(replace(config, parallel=["nowhere"]))
