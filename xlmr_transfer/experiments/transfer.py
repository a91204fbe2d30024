"""The transfer run."""

from typing import TYPE_CHECKING

from xlmr_transfer.experiments.command import command_line
from xlmr_transfer.experiments.settings import CONTROL, TransferConfig
from xlmr_transfer.experiments.transfer_data import TransferData

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run

# What a model's card says of its arm.
DESCRIPTIONS = {
    CONTROL: "The encoder is fine-tuned on the donors, then on each recipient that has labels, with no edits.",
    "wechsel": (
        "The encoder is fine-tuned on the donors; then, for each recipient in turn, iterative WECHSEL sets the "
        "embeddings of its pieces to weighted sums of those of their nearest donor pieces, "
        "and training goes on if it has labels."
    ),
}


def transfer(config: TransferConfig) -> "Run":
    """Train, compare each method with the control, and write the run folder. The same call resumes."""
    data = TransferData(config)
    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.arms import transfer_arms
    from xlmr_transfer.experiments.run import compare, open_stages

    with open_stages(config) as stages:
        arms, command = transfer_arms(config, data, stages), command_line("xlmr-transfer train", config)
        return compare(config, data, arms, data.learnt_types, descriptions=DESCRIPTIONS, command=command)
