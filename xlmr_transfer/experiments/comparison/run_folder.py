"""The run folder: one run at a time, its results, and the models that it hands over."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from xlmr_transfer.devices import all_cores
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.comparison.arm_scores import learnt_types, run_key, score_arms, worth_keeping
from xlmr_transfer.experiments.comparison.model_folders import hand_over, origin
from xlmr_transfer.experiments.comparison.result_files import record
from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.hub.contents import BEST, REPORT_FILE, RESULTS_FILE
from xlmr_transfer.hub.model_card import model_card
from xlmr_transfer.hub.upload import prepare_repository
from xlmr_transfer.processes import is_main_process, wait_for_everyone
from xlmr_transfer.report.details import DETAILS_FILE
from xlmr_transfer.report.projection import STUDY_FILE
from xlmr_transfer.training.tracking import tracking

logger = logging.getLogger(__name__)


@contextmanager
def open_stages(config: RunConfig, *, uploads_corpus: str | None = None) -> Iterator[Stages]:
    """The run folder's stages, for this run alone. A run that could not upload does not start.

    `uploads_corpus` is the licence of the corpus that it uploads in place of a model.
    """
    root = Path(config.output_dir, "stages")
    with all_cores(), ExitStack() as stack:
        if is_main_process():
            _check_folder(config, root)
            if config.push_to_hub is not None:
                prepare_repository(config.push_to_hub, private=config.private, dataset_licence=uploads_corpus)
            root.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(root / ".lock", timeout=0))
            except Timeout:
                raise UserError(
                    f"another run is using {config.output_dir}. Wait for it, or choose another --output-dir."
                ) from None
        wait_for_everyone()
        yield Stages(root, stack.enter_context(tracking(config.log_with, Path(config.output_dir))))


def _check_folder(config: RunConfig, stages: Path) -> None:
    """A file of a name that runs write is the user's own, unless a run has been here."""
    folder = stages.parent
    if not (config.overwrite or stages.is_dir() or origin(folder / BEST)):
        for name in (BEST, RESULTS_FILE, DETAILS_FILE, STUDY_FILE, REPORT_FILE):
            if (folder / name).exists():
                raise UserError(f"{folder / name} would be replaced. Choose another --output-dir, or add --overwrite.")


def check_replaceable(data: RunData, arms: Mapping[str, Plan]) -> None:
    config = data.config
    for folder in (Path(config.output_dir, name) for name in (BEST, config.arm) if name):
        if folder.exists() and origin(folder).get("run") != run_key(data, arms) and not config.overwrite:
            raise UserError(
                f"{folder} holds a model from other settings or data. "
                "Choose another --output-dir, or replace it with --overwrite."
            )


def compare(
    data: RunData, arms: Mapping[str, Plan], descriptions: dict[str, str], command: str, projection: Any
) -> Run:
    """Score the arms, of which the first is the control, write the run folder, and upload if asked.

    For the cards, `descriptions` has a sentence about each arm, and `command` repeats the run.
    `projection` is for the report.
    """
    config, types, results = data.config, learnt_types(arms), score_arms(data, arms)
    folder, key = Path(config.output_dir), results.key
    # The folder of an earlier --arm gets the new card too.
    named = [arm for arm in arms if arm == config.arm or origin(folder / arm).get("run") == key]
    for name, arm in ({BEST: results.best} | {arm: arm for arm in named}).items():
        card = model_card(results, arm, types=types, descriptions=descriptions, command=command, base=arms[arm].base())
        hand_over(arms[arm], folder / name, key, card)
    record(folder, results, data, arms, descriptions, projection)
    arms[results.best].stages.keep_only_weights(worth_keeping(arms, results.selection, config.arm))
    run = Run(folder, results)
    if config.push_to_hub is not None and (address := run.push_to_hub(config.push_to_hub, config.private)):
        logger.info("uploaded to %s", address)
    return run
