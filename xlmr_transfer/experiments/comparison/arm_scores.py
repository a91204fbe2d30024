"""The arms of a run against each other: tag, score, and choose on development data."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import torch

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.devices import device, resolve_precision
from xlmr_transfer.evaluation.calibration import calibrate, outcomes
from xlmr_transfer.evaluation.tables import Predictions, score_tables, selection_score
from xlmr_transfer.experiments.chain.plans import LOG_FILE, Plan, Trained
from xlmr_transfer.experiments.chain.stages import stage_key
from xlmr_transfer.experiments.comparison.advice import advice
from xlmr_transfer.experiments.comparison.ladder import Steps, ladder, rungs, winner
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import process_count
from xlmr_transfer.scoring.results import Results, Step
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.confidence import Evidence
from xlmr_transfer.text.spans import Span, types_in

_SPANS_FILE = "spans.json"
_LEADERS = 3


def run_key(data: RunData, arms: Mapping[str, Plan]) -> str:
    chosen_on = [[part.name, part.digest] for part in data.development]
    return stage_key("run", [model.key for model in arms.values()], chosen_on, data.config.score_as_io)


def learnt_types(arms: Mapping[str, Plan]) -> list[str]:
    """Those of the last arm: a finished tagger, as the control, may know more."""
    return types_in([*arms.values()][-1].labels)


def score_arms(data: RunData, arms: Mapping[str, Plan], steps: Steps) -> Results:
    """The first arm is the control. Whatever is missing from the cache is trained on the way."""
    data.require_development()
    config, types = data.config, learnt_types(arms)
    chosen_on, as_io = len(data.development), config.score_as_io
    spans, selection = {}, {}
    # These may win from behind.
    climbing = [arm for arm, step in steps.items() if step in (Step.LABELS, Step.PARALLEL, Step.RAW)]
    for arm, model in arms.items():
        spans[arm] = predict(model, [*data.development, *data.tests], arm)
        selection[arm] = selection_score(score_tables(data.development, {arm: spans[arm]}, types, as_io), arm)
        made = {ancestor.key for scored in spans for ancestor in _family(arms[scored])}
        model.stages.drop_weights(made - worth_keeping(arms, selection, config.arm, *climbing))
    development = score_tables(data.development, {arm: spans[arm][:chosen_on] for arm in arms}, types, as_io)
    logs = [{name: value for name, value in log.items() if name != "losses"} for log in stage_logs(arms)]
    parts, best = [*data.development, *data.tests], winner(data, steps, selection)
    shown = [at for at, part in enumerate(parts) if part.folds or at >= chosen_on] or range(chosen_on)
    found = {arm: [rows[at] for at in shown] for arm, rows in spans.items()}
    results = Results(
        key=run_key(data, arms),
        control=next(iter(arms)),
        best=best,
        selection=selection,
        development=development,
        tests=score_tables(data.tests, {arm: spans[arm][chosen_on:] for arm in arms}, types, as_io),
        data=data.described,
        settings=config.as_json(),
        environment=environment(config),
        stages=logs,
        remarks=list(dict.fromkeys([*data.remarks, *(log["remark"] for log in logs if "remark" in log)])),
        ladder=ladder(rungs(steps, selection), [parts[at] for at in shown], found, types, as_io),
    )
    return replace(results, advice=advice(data, results))


def _family(model: Plan) -> list[Plan]:
    return [ancestor for member in [model, *model.folds] for ancestor in member.lineage()]


def worth_keeping(arms: Mapping[str, Plan], selection: Mapping[str, float], *named: str | None) -> set[str]:
    """The stages whose weights stay: what unscored arms build on, the donors' model, and the likeliest to be used."""
    control = next(iter(arms))
    leaders = sorted(selection, key=lambda arm: -selection[arm])[:_LEADERS]
    kept = [model for arm in selection if arm in (control, *named, *leaders) for model in arms[arm].stored()]
    kept += [model for arm in arms if arm not in selection for model in _family(arms[arm])]
    kept += [model for model in arms[control].lineage() if isinstance(model, Trained)][:1]
    return {model.key for model in kept}


def predict(model: Plan, parts: Sequence[Part], title: str) -> list[Predictions]:
    return [list(map(list, rows)) for rows in _evidence(model, parts, title)]


def calibration(data: RunData, model: Plan) -> Sequence[float]:
    """For the model's entity scores, from the development data."""
    pairs = zip(data.development, _evidence(model, data.development, "calibrating"), strict=True)
    return calibrate([outcome for part, rows in pairs for outcome in outcomes(part, rows, types_in(model.labels))])


def _evidence(model: Plan, parts: Sequence[Part], title: str) -> list[list[dict[Span, Evidence]]]:
    """The model's spans on each part. It is built only if some are not in the cache."""
    stages, found = model.stages, []
    tagger_of = lru_cache(maxsize=1)(lambda reader: Tagger(reader.build()))
    for part in parts:
        if part.folds:
            found.append(_out_of_fold(model, part, title))
            continue
        reader = model.reader(part.lang)
        key = stage_key("tags", reader.key, part.digest)
        if not stages.has(key):
            rows = tagger_of(reader).spans_in(part.sentences, f"{title}: scoring {part.name}")
            spans = [list(row.items()) for row in rows]
            stages.write(key, lambda folder, spans=spans: write_json(folder / _SPANS_FILE, spans))  # type: ignore[misc]
        found.append([{Span(*span): why for span, why in row} for row in read_json(stages.path(key) / _SPANS_FILE)])
    return found


def _out_of_fold(model: Plan, part: Part, title: str) -> list[dict[Span, Evidence]]:
    """Each sentence as it is tagged by the model that has not learnt it."""
    found: dict[int, dict[Span, Evidence]] = {}
    for number in range(len(part.folds)):
        fold = part.fold(number)
        (spans,) = _evidence(model.fold(number), [fold], f"{title}, fold {number + 1}")
        found |= dict(zip(map(id, fold.sentences), spans, strict=True))
    return [found[id(row)] for row in part.sentences]


def stage_logs(arms: Mapping[str, Plan]) -> list[dict[str, Any]]:
    models = {model.key: model for arm in arms.values() for model in arm.lineage()}
    paths = {key: model.stages.path(key) / LOG_FILE for key, model in models.items()}
    return [{"key": key} | read_json(path) for key, path in paths.items() if path.exists()]


def environment(config: RunConfig) -> dict[str, Any]:
    return {
        "device": torch.cuda.get_device_name() if device().type == "cuda" else f"{device().type} {platform.machine()}",
        "processes": process_count(),
        "threads": torch.get_num_threads(),
        "precision": resolve_precision(config.precision),
    } | {package: version(package) for package in ("xlmr-transfer", "torch", "transformers")}
