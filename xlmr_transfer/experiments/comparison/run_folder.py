"""The run folder: one run at a time, its results, and the models that it hands over."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from xlmr_transfer.devices import all_cores
from xlmr_transfer.digests import json_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.comparison.arm_scores import (
    calibration,
    learnt_types,
    run_key,
    score_arms,
    worth_keeping,
)
from xlmr_transfer.experiments.comparison.ladder import Steps
from xlmr_transfer.experiments.comparison.model_folders import check_room, hand_over, origin
from xlmr_transfer.experiments.comparison.result_files import RESULT_FILES, record
from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.hub.contents import BEST
from xlmr_transfer.hub.model_card import model_card
from xlmr_transfer.hub.upload import check_repository
from xlmr_transfer.ownership import check_ours
from xlmr_transfer.processes import is_main_process, wait_for_everyone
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
            check_ours(root.parent, RESULT_FILES)
            if config.push_to_hub is not None:
                check_repository(config.push_to_hub, private=config.private, dataset_licence=uploads_corpus)
            root.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(root / ".lock", timeout=0))
            except Timeout:
                raise UserError(
                    f"another run is using {config.output_dir}. Wait for it, or choose another --output-dir."
                ) from None
        wait_for_everyone()
        yield Stages(root, stack.enter_context(tracking(config.log_with, Path(config.output_dir))))


def check_replaceable(data: RunData, command: str, arms: Mapping[str, Plan] | None = None) -> None:
    """Refuse a run that could not hand over its models. With no `arms`, it is known to make other ones."""
    config, key = data.config, run_key(data, arms) if arms else None
    starts = [Path(name).resolve() for model in (arms or {}).values() if (name := model.base().name)]
    for name in [BEST, *_named(config, arms or {}, key)]:
        folder = Path(config.output_dir, name)
        if folder.resolve() in starts:
            raise UserError(f"this run starts from {folder}, and would replace it. Choose another --output-dir.")
        check_room(folder, key, _card_key(data, command), overwrite=config.overwrite)


def _named(config: RunConfig, arms: Mapping[str, Plan], key: str | None) -> list[str]:
    """The arms with a folder of their own. That of an earlier --arm gets the new card too."""
    earlier = [arm for arm in arms if origin(Path(config.output_dir, arm)).get("run") == key]
    return [*earlier, config.arm] if config.arm else earlier


def _card_key(data: RunData, command: str) -> str:
    """What a card tells of, beside the models."""
    return json_digest([command, *(part.digest for part in data.tests)])[:16]


def compare(
    data: RunData, arms: Mapping[str, Plan], steps: Steps, descriptions: dict[str, str], command: str, projection: Any
) -> Run:
    """Score the arms, of which the first is the control, write the run folder, and upload if asked.

    For the cards, `descriptions` has a sentence about each arm, and `command` repeats the run.
    `projection` is for the report.
    """
    config, types, results = data.config, learnt_types(arms), score_arms(data, arms, steps)
    folder, key = Path(config.output_dir), results.key
    for name, arm in ({BEST: results.best} | {arm: arm for arm in _named(config, arms, key)}).items():
        card = model_card(results, arm, types=types, descriptions=descriptions, command=command, base=arms[arm].base())
        hand_over(arms[arm], calibration(data, arms[arm]), folder / name, key, card, _card_key(data, command))
    record(folder, results, data, arms, descriptions, projection)
    arms[results.best].stages.keep_only_weights(worth_keeping(arms, results.selection, config.arm, results.best))
    run = Run(folder, results)
    if config.push_to_hub is not None and (address := run.push_to_hub(config.push_to_hub, config.private)):
        logger.info("uploaded to %s", address)
    return run
