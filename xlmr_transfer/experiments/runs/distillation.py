"""Distillation: a teacher labels text, and a small student learns its probabilities."""

import logging
from pathlib import Path

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.distillation import DistilData
from xlmr_transfer.experiments.runs.command import command_line
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.hub.model_files import CARD_FILE, LEARNT_FILE, loaded_files, read_config
from xlmr_transfer.ownership import check_ours
from xlmr_transfer.scoring.distillation import DISTILLATION_FILE, Distillation

logger = logging.getLogger(__name__)


def distil(config: DistilConfig) -> Distillation:
    """Teach a small, fast tagger from any other, and export it in int8. This is `xlmr-transfer distil`.

    Args:
        config: The teacher, the text and the student's folder. A call that was stopped resumes when repeated.

    Returns:
        The student's scores, speed and size beside the teacher's. `summary()` is their table.

    Example:
        >>> print(distil(DistilConfig(model="runs/uk/best", unlabelled=["news.txt"], output_dir="uk-small")).summary())
        >>> Tagger.from_pretrained("uk-small").tag("Леся Українка народилася у Звягелі.")
    """
    _check_room(config)
    if config.layers > (depth := read_config(config.student).get("num_hidden_layers", 0)):
        raise UserError(f"--layers is {config.layers}, but {config.student} has only {depth} to keep.")
    data = DistilData(config)
    from xlmr_transfer.experiments.comparison.run_folder import open_stages
    from xlmr_transfer.experiments.comparison.student import hand_over_student
    from xlmr_transfer.experiments.methods.student import teacher_and_student
    from xlmr_transfer.hub.upload import push_folder
    from xlmr_transfer.processes import is_main_process
    from xlmr_transfer.taggers.export import check_exporter

    check_exporter()
    with open_stages(config) as stages:
        results = hand_over_student(data, *teacher_and_student(data, stages), command_line(config))
        if not config.keep_stages:
            stages.clear()
    if config.push_to_hub is not None and is_main_process():
        logger.info("uploaded to %s", push_folder(config.output_dir, config.push_to_hub, private=config.private))
    return results


def _check_room(config: DistilConfig) -> None:
    folder = Path(config.output_dir)
    if config.model and folder.resolve() in (Path(config.model).resolve(), Path(config.student).resolve()):
        raise UserError(f"this run starts from {folder}, and would replace it. Choose another output folder.")
    if (folder / "best").is_dir():
        raise UserError(f"{folder} is the folder of a run. Choose another output folder.")
    check_ours(folder, [*loaded_files(folder), CARD_FILE, LEARNT_FILE, DISTILLATION_FILE])
    if loaded_files(folder) and not config.overwrite:
        raise UserError(f"{folder} holds a model. Choose another output folder, or replace it with --overwrite.")
