"""The projection run."""

from pathlib import Path
from typing import TYPE_CHECKING

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.command import command_line
from xlmr_transfer.experiments.projection_data import ProjectionData
from xlmr_transfer.experiments.projection_settings import ProjectionConfig
from xlmr_transfer.experiments.settings import CONTROL

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run

# What a model's card says of its arm.
DESCRIPTIONS = {
    CONTROL: "Zero-shot transfer: the tagger of the source languages, applied to the target as it is.",
    "xlmr": "The encoder of the source languages is trained further on labels projected through parallel text.",
    "bilstm": "A bi-LSTM is trained on labels projected through parallel text.",
    "translation": "A bi-LSTM is trained on labelled source sentences, translated word by word through lexicons.",
    "inverted-index": "A bi-LSTM is trained on the source languages, with vectors from the parallel sentences that "
    "each word occurs in, so that it also reads the target.",
}


def project(config: ProjectionConfig) -> Path:
    """Write the projected corpus, upload it if asked, and return its folder."""
    data = ProjectionData(config)
    parallel = data.parallel(config.parallel, config.target)
    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.projection_arms import ProjectionArms
    from xlmr_transfer.experiments.record import record_projection
    from xlmr_transfer.experiments.run import open_stages

    with open_stages(config, uploads_corpus=parallel.licence) as stages:
        maker = ProjectionArms(data, parallel, stages)
        record_projection(Path(config.output_dir), maker.projected.picture())
        return maker.write_corpus(upload=True)


def train_on_projection(config: ProjectionConfig) -> "Run":
    """Train each of `methods`, compare it with zero-shot transfer, and write the run folder."""
    methods = [name for name in DESCRIPTIONS if name != CONTROL]
    if unknown := [method for method in config.methods if method not in methods]:
        raise UserError(f"there is no method {unknown[0]}. Give --methods some of {', '.join(methods)}.")
    config.check_arm([CONTROL, *config.methods])
    data = ProjectionData(config)
    data.settle_development()
    needs_text = config.parallel or config.methods != ["translation"] or not config.lexicons
    parallel = data.parallel(config.parallel, config.target) if needs_text else None
    from xlmr_transfer.experiments.projection_arms import ProjectionArms
    from xlmr_transfer.experiments.run import check_replaceable, compare, open_stages

    with open_stages(config) as stages:
        maker = ProjectionArms(data, parallel, stages)
        arms, command = maker.arms(), command_line("xlmr-transfer project", config)
        picture, types = None, maker.taggers.types
        if arms.keys() & {"xlmr", "bilstm"}:
            check_replaceable(config, data, arms)
            maker.write_corpus(upload=False)
            picture = maker.projected.picture()
        return compare(config, data, arms, types, descriptions=DESCRIPTIONS, command=command, projection=picture)
