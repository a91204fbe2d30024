"""The transfer run."""

from typing import TYPE_CHECKING

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.command import command_line
from xlmr_transfer.experiments.methods import describe
from xlmr_transfer.experiments.settings import TransferConfig
from xlmr_transfer.experiments.transfer_data import TransferData

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run


def transfer(config: TransferConfig) -> "Run":
    """Train, compare each method with the control, and write the run folder. The same call resumes."""
    descriptions = describe(config.methods)
    if "baseline" in config.methods:
        raise UserError(
            "baseline is a model for each recipient, not one to hand over. recipes/surgery_study.py has it."
        )
    data = TransferData(config)
    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.arms import TransferArms
    from xlmr_transfer.experiments.run import compare, open_stages

    with open_stages(config) as stages:
        maker = TransferArms(config, data, stages)
        arms, types, command = maker.arms(), data.learnt_types, command_line("xlmr-transfer train", config)
        picture = maker.projected[0].picture() if maker.projected else None
        return compare(config, data, arms, types, descriptions=descriptions, command=command, projection=picture)
