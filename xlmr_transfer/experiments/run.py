"""What every run does with its arms: tag, score, choose on development data, and hand over the model."""

import logging
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from xlmr_transfer.corpora.rows import to_dataset
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.handover import hand_over, origin
from xlmr_transfer.experiments.models import LOG_FILE, Model
from xlmr_transfer.experiments.scoreboard import Predictions, score_tables, selection_score
from xlmr_transfer.experiments.settings import RunConfig
from xlmr_transfer.experiments.stages import Stages, stage_key
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.contents import BEST, RESULTS_FILE
from xlmr_transfer.hub.model_card import model_card
from xlmr_transfer.hub.upload import prepare_repository, push_folder
from xlmr_transfer.runtime import processes, resolve_precision
from xlmr_transfer.scoring.results import Results
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import Span, to_spans

logger = logging.getLogger(__name__)

_SPANS_FILE = "spans.json"


@dataclass(frozen=True)
class Run:
    folder: Path
    results: Results

    @property
    def best(self) -> Path:
        """The folder of the model that won on development data."""
        return self.folder / BEST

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
    stages = Stages(Path(config.output_dir, "stages"))
    with ExitStack() as stack:
        if processes().is_main_process:
            if config.push_to_hub is not None:
                prepare_repository(config.push_to_hub, private=config.private, dataset_licence=uploads_corpus)
            stages.root.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(stages.root / ".lock", timeout=0))
            except Timeout:
                raise UserError(
                    f"another run is using {config.output_dir}. Wait for it, or choose another --output-dir."
                ) from None
        processes().wait_for_everyone()
        yield stages


def compare(
    config: RunConfig,
    data: RunData,
    arms: Mapping[str, Model],
    types: Sequence[str],
    remarks: Sequence[str] = (),
    *,
    descriptions: Mapping[str, str],
    command: str,
) -> Run:
    """Score the arms, of which the first is the control, write the run folder, and upload if asked.

    For the cards, `descriptions` has a sentence about each arm, and `command` repeats the run.
    """
    if not data.development:
        raise UserError("there is no development data to choose a model on. Name some with --development.")
    if config.arm is not None and config.arm not in arms:
        raise UserError(f"this run has no arm {config.arm}. Give --arm one of {', '.join(arms)}.")
    folder = Path(config.output_dir)
    key = stage_key("run", [model.key for model in arms.values()], [part.digest for part in data.development])
    for name in filter(None, [BEST, config.arm]):
        if (folder / name).exists() and origin(folder / name).get("run") != key and not config.overwrite:
            raise UserError(
                f"{folder / name} holds a model from other settings or data. "
                "Choose another --output-dir, or replace it with --overwrite."
            )

    chosen_on = len(data.development)
    spans = {arm: predict(model, [*data.development, *data.tests], arm) for arm, model in arms.items()}
    development = score_tables(
        data.development, {arm: spans[arm][:chosen_on] for arm in arms}, types, config.score_as_io
    )
    selection = {arm: selection_score(development, arm) for arm in arms}
    results = Results(
        key=key,
        control=next(iter(arms)),
        best=max(selection, key=selection.__getitem__),  # a tie goes to the control
        selection=selection,
        development=development,
        tests=score_tables(data.tests, {arm: spans[arm][chosen_on:] for arm in arms}, types, config.score_as_io),
        data=data.described,
        settings=config.as_json(),
        environment=_environment(config),
        stages=_stage_logs(arms),
        remarks=list(remarks),
    )
    # The folder of an earlier --arm gets the new card too.
    named = [arm for arm in arms if arm == config.arm or origin(folder / arm).get("run") == key]
    for name, arm in ({BEST: results.best} | {arm: arm for arm in named}).items():
        is_encoder = arms[arm].is_encoder()
        card = model_card(results, arm, types=types, descriptions=descriptions, command=command, is_encoder=is_encoder)
        hand_over(arms[arm], folder / name, key, card)
    if processes().is_main_process:
        results.save(folder / RESULTS_FILE)
    processes().wait_for_everyone()
    run = Run(folder, results)
    if config.push_to_hub is not None and (address := run.push_to_hub(config.push_to_hub, config.private)):
        logger.info("uploaded to %s", address)
    return run


def predict(model: Model, parts: Sequence[Part], title: str) -> list[Predictions]:
    """The model's spans on each part. It is built only if some are not in the cache."""
    stages, tagger, found = model.stages, None, []
    for part in parts:
        key = stage_key("tags", model.key, part.digest)
        if not stages.has(key):
            tagger = tagger or Tagger(model.build())
            tags = tagger.tag_corpus(to_dataset(part.sentences), f"{title}: scoring {part.name}")
            spans = [[span[:3] for span in to_spans(row)] for row in tags]
            stages.write(key, lambda folder, spans=spans: write_json(folder / _SPANS_FILE, spans))  # type: ignore[misc]
        found.append([[Span(*span) for span in row] for row in read_json(stages.path(key) / _SPANS_FILE)])
    return found


def _stage_logs(arms: Mapping[str, Model]) -> list[dict[str, Any]]:
    models = {model.key: model for arm in arms.values() for model in arm.lineage()}
    paths = {key: model.stages.path(key) / LOG_FILE for key, model in models.items()}
    logs = [{"key": key} | read_json(path) for key, path in paths.items() if path.exists()]
    return [{name: value for name, value in log.items() if name != "losses"} for log in logs]


def _environment(config: RunConfig) -> dict[str, Any]:
    device = processes().device
    return {
        "device": torch.cuda.get_device_name(device)
        if device.type == "cuda"
        else f"{device.type} {platform.machine()}",
        "processes": processes().num_processes,
        "threads": torch.get_num_threads(),
        "precision": resolve_precision(config.precision),
    } | {package: version(package) for package in ("xlmr-transfer", "torch", "transformers")}
