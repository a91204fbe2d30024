"""What every run does with its arms: tag, score, choose on development data, and hand over the model."""

import logging
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from xlmr_transfer.corpora.rows import to_dataset
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.models import LOG_FILE, Model
from xlmr_transfer.experiments.scoreboard import Predictions, score_tables, selection_score
from xlmr_transfer.experiments.settings import RunConfig
from xlmr_transfer.experiments.stages import Stages, stage_key
from xlmr_transfer.files import atomic, read_json, write_json
from xlmr_transfer.runtime import processes, resolve_precision
from xlmr_transfer.scoring.results import Results
from xlmr_transfer.surgery.edits import EDITS_FILE, save_edits
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import Span, to_spans

logger = logging.getLogger(__name__)

BEST = "best"
# In each model folder that a run writes: which run and which chain of stages it came from.
_ORIGIN_FILE = "origin.json"
_SPANS_FILE = "spans.json"


@dataclass(frozen=True)
class Run:
    folder: Path
    results: Results

    @property
    def best(self) -> Path:
        """The folder of the model that won on development data."""
        return self.folder / BEST


@contextmanager
def open_stages(config: RunConfig) -> Iterator[Stages]:
    """The run folder's stages, for this run alone."""
    stages = Stages(Path(config.output_dir, "stages"))
    with ExitStack() as stack:
        if processes().is_main_process:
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
    config: RunConfig, data: RunData, arms: Mapping[str, Model], types: Sequence[str], remarks: Sequence[str] = ()
) -> Run:
    """Score the arms, of which the first is the control, and write the run folder."""
    if config.arm is not None and config.arm not in arms:
        raise UserError(f"this run has no arm {config.arm}. Give --arm one of {', '.join(arms)}.")
    folder = Path(config.output_dir)
    key = stage_key("run", [model.key for model in arms.values()], [part.digest for part in data.development])
    for name in filter(None, [BEST, config.arm]):
        if (folder / name).exists() and _origin(folder / name).get("run") != key and not config.overwrite:
            raise UserError(
                f"{folder / name} holds a model from other settings or data. "
                "Choose another --output-dir, or replace it with --overwrite."
            )

    chosen_on = len(data.development)
    spans = {arm: predict(model, [*data.development, *data.tests], arm) for arm, model in arms.items()}
    development = score_tables(data.development, {arm: spans[arm][:chosen_on] for arm in arms}, types)
    selection = {arm: selection_score(development, arm) for arm in arms}
    results = Results(
        key=key,
        control=next(iter(arms)),
        best=max(selection, key=selection.__getitem__),  # a tie goes to the control
        selection=selection,
        development=development,
        tests=score_tables(data.tests, {arm: spans[arm][chosen_on:] for arm in arms}, types),
        data=data.described,
        settings=asdict(config),
        environment=_environment(config),
        stages=_stage_logs(arms),
        remarks=list(remarks),
    )
    _hand_over(arms[results.best], folder / BEST, key)
    if config.arm is not None:
        _hand_over(arms[config.arm], folder / config.arm, key)
    if processes().is_main_process:
        results.save(folder / "results.json")
    processes().wait_for_everyone()
    return Run(folder, results)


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


def _origin(folder: Path) -> dict[str, str]:
    return read_json(folder / _ORIGIN_FILE) if (folder / _ORIGIN_FILE).exists() else {}


def _hand_over(model: Model, folder: Path, run_key: str) -> None:
    origin = {"format": 1, "run": run_key, "model": model.key}
    is_there = _origin(folder) == origin
    processes().wait_for_everyone()
    if is_there:
        return
    network, edits = model.build(), model.edits()
    if processes().is_main_process:
        with atomic(folder, folder=True) as draft:
            network.save(draft)
            if edits:
                save_edits(edits, draft / EDITS_FILE)
            write_json(draft / _ORIGIN_FILE, origin)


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
