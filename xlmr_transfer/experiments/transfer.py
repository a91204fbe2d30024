"""The transfer run."""

from typing import TYPE_CHECKING

from xlmr_transfer.experiments.settings import TransferConfig
from xlmr_transfer.experiments.transfer_data import TransferData

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run


def transfer(config: TransferConfig) -> "Run":
    """Train, compare each method with the control, and write the run folder. The same call resumes."""
    data = TransferData(config)
    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.arms import transfer_arms
    from xlmr_transfer.experiments.run import compare, open_stages

    with open_stages(config) as stages:
        return compare(config, data, transfer_arms(config, data, stages), data.learnt_types)
