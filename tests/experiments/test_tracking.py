import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, transfer
from xlmr_transfer.report.details import Details


def test_a_tracker_gets_every_loss(tiny_encoder, tmp_path):
    transfer(
        TransferConfig(**tiny_settings(tiny_encoder, tmp_path, donor_epochs=1, methods=[], log_with=["tensorboard"]))
    )
    events = EventAccumulator(str(tmp_path / "logs" / "xlmr_transfer")).Reload()
    for stage, losses in Details.load(tmp_path / "details.json").losses.items():
        assert [event.value for event in events.Scalars(f"{stage}/loss")] == pytest.approx(losses, abs=1e-4)


def test_none_is_on_by_default(tiny_run):
    assert not (tiny_run.folder / "logs").exists()


@pytest.mark.parametrize(("name", "message"), [("abacus", "no tracker abacus"), ("clearml", "pip install clearml")])
def test_a_tracker_that_would_log_nothing_is_refused(tiny_encoder, tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        transfer(TransferConfig(**tiny_settings(tiny_encoder, tmp_path, log_with=[name])))
