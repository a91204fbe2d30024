"""The run folder: one run at a time, its results, and the models that it hands over."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.contest import run_key, score_arms, worth_keeping
from xlmr_transfer.experiments.data import RunData
from xlmr_transfer.experiments.handover import hand_over, origin
from xlmr_transfer.experiments.models import Model
from xlmr_transfer.experiments.record import record
from xlmr_transfer.experiments.settings import RunConfig
from xlmr_transfer.experiments.stages import Stages
from xlmr_transfer.hub.contents import BEST, RESULTS_FILE
from xlmr_transfer.hub.model_card import model_card
from xlmr_transfer.hub.upload import prepare_repository, push_folder
from xlmr_transfer.report.details import DETAILS_FILE
from xlmr_transfer.report.projection import STUDY_FILE
from xlmr_transfer.report.runs import REPORT_FILE
from xlmr_transfer.runtime import processes, tune_memory
from xlmr_transfer.scoring.results import Results
from xlmr_transfer.training.tracking import tracking

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    results: Results

    @property
    def best(self) -> Path:
        """The folder of the model that won on development data."""
        return self.folder / BEST

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE

    def push_to_hub(self, repo: str, private: bool = False) -> str | None:
        """Upload the model of `arm`, or else the best. Only the main process does, and it gets the address."""
        if not processes().is_main_process:
            return None
        return push_folder(self.folder / (self.results.settings["arm"] or BEST), repo, private=private)


@contextmanager
def open_stages(config: RunConfig, *, uploads_corpus: str | None = None) -> Iterator[Stages]:
    """The run folder's stages, for this run alone. A run that could not upload does not start.

    `uploads_corpus` is the licence of the corpus that it uploads in place of a model.
    """
    tune_memory()
    root = Path(config.output_dir, "stages")
    with ExitStack() as stack:
        if processes().is_main_process:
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
        processes().wait_for_everyone()
        yield Stages(root, stack.enter_context(tracking(config.log_with, Path(config.output_dir))))


def _check_folder(config: RunConfig, stages: Path) -> None:
    """A file of a name that runs write is the user's own, unless a run has been here."""
    folder = stages.parent
    if not (config.overwrite or stages.is_dir() or origin(folder / BEST)):
        for name in (BEST, RESULTS_FILE, DETAILS_FILE, STUDY_FILE, REPORT_FILE):
            if (folder / name).exists():
                raise UserError(f"{folder / name} would be replaced. Choose another --output-dir, or add --overwrite.")


def check_replaceable(config: RunConfig, data: RunData, arms: Mapping[str, Model]) -> None:
    for folder in (Path(config.output_dir, name) for name in (BEST, config.arm) if name):
        if folder.exists() and origin(folder).get("run") != run_key(data, arms) and not config.overwrite:
            raise UserError(
                f"{folder} holds a model from other settings or data. "
                "Choose another --output-dir, or replace it with --overwrite."
            )


def compare(
    config: RunConfig,
    data: RunData,
    arms: Mapping[str, Model],
    types: Sequence[str],
    *,
    descriptions: Mapping[str, str],
    command: str,
    projection: dict[str, Any] | None = None,
) -> Run:
    """Score the arms, of which the first is the control, write the run folder, and upload if asked.

    For the cards, `descriptions` has a sentence about each arm, and `command` repeats the run.
    `projection` is for the report.
    """
    config.check_arm(arms)
    check_replaceable(config, data, arms)
    results = score_arms(config, data, arms, types)
    folder, key = Path(config.output_dir), results.key
    # The folder of an earlier --arm gets the new card too.
    named = [arm for arm in arms if arm == config.arm or origin(folder / arm).get("run") == key]
    for name, arm in ({BEST: results.best} | {arm: arm for arm in named}).items():
        card = model_card(results, arm, types=types, descriptions=descriptions, command=command, base=arms[arm].base())
        hand_over(arms[arm], folder / name, key, card)
    record(folder, results, data, arms, types, descriptions, projection)
    arms[results.best].stages.keep_only_weights(worth_keeping(arms, results.selection, config.arm))
    run = Run(folder, results)
    if config.push_to_hub is not None and (address := run.push_to_hub(config.push_to_hub, config.private)):
        logger.info("uploaded to %s", address)
    return run
