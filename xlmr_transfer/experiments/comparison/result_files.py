"""What a run writes about itself: its results, the details behind them, and the report of both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from xlmr_transfer.corpora.sampling import documents
from xlmr_transfer.digests import json_digest
from xlmr_transfer.evaluation.tables import scored_types
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.comparison.arm_scores import learnt_types, predict, stage_logs
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.files import write_json
from xlmr_transfer.hub.contents import REPORT_FILE, RESULTS_FILE
from xlmr_transfer.ownership import updating
from xlmr_transfer.processes import is_main_process, wait_for_everyone
from xlmr_transfer.report.details import DETAILS_FILE, Details
from xlmr_transfer.report.highlights import GOLD
from xlmr_transfer.report.projection import STUDY_FILE
from xlmr_transfer.report.runs import write_report
from xlmr_transfer.scoring.error_types import count_kinds
from xlmr_transfer.scoring.results import Results
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.text.spans import Span, joined

RESULT_FILES = (RESULTS_FILE, DETAILS_FILE, STUDY_FILE, REPORT_FILE)
Item = TypeVar("Item")
_SENTENCES_OF_A_PART, _EDITS_OF_AN_ARM = 80, 100


def record(
    folder: Path,
    results: Results,
    data: RunData,
    arms: Mapping[str, Plan],
    descriptions: dict[str, str],
    projection: dict[str, Any] | None = None,
) -> None:
    errors, sentences = _mistakes(results, data, arms)
    losses = {log["title"]: [round(x, 5) for x in log["losses"]] for log in stage_logs(arms) if log.get("losses")}
    edits = {arm: _edit_sample(edits) for arm, model in arms.items() if (edits := model.edits())}
    details = Details(
        descriptions,
        losses,
        errors,
        sentences,
        edits,
        projection,
        *_held_out(data, arms[results.best], learnt_types(arms)),
    )
    if is_main_process():
        with updating(folder) as draft:
            details.save(draft / DETAILS_FILE)
            results.save(draft / RESULTS_FILE)
        write_report([folder])
    wait_for_everyone()


def record_projection(folder: Path, projection: dict[str, Any]) -> None:
    """Of a run that trains nothing. The report of an earlier run that did stays with its models."""
    if is_main_process() and not (folder / RESULTS_FILE).exists():
        with updating(folder) as draft:
            Details(projection=projection).save(draft / DETAILS_FILE)
        write_report([folder])


def record_study(folder: Path, study: dict[str, Any]) -> None:
    if is_main_process():
        with updating(folder) as draft:
            write_json(draft / STUDY_FILE, study)
        write_report([folder])


def _mistakes(results: Results, data: RunData, arms: Mapping[str, Plan]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Every arm's errors, and some sentences as the control and its nearest rival read them."""
    spans: dict[str, list[list[Span]]] = {name: [] for name in [GOLD, *arms]}
    sentences: list[dict[str, Any]] = []
    for part in data.development:
        scored, first = scored_types(part, learnt_types(arms)), len(spans[GOLD])
        found = {arm: predict(model, [part], arm)[0] for arm, model in arms.items()}
        for name, rows in (found | {GOLD: [row.spans for row in part.sentences]}).items():
            rows = [[Span(*span[:3]) for span in row if span.type in scored] for row in rows]
            spans[name] += map(joined, rows) if data.config.score_as_io else rows
        shown = [
            {"lang": part.lang, "tokens": row.tokens, "spans": readings}
            for at, row in enumerate(part.sentences, first)
            if any((readings := {name: spans[name][at] for name in [GOLD, results.control, results.rival]}).values())
        ]
        sentences += _spread(shown, _SENTENCES_OF_A_PART)
    return {arm: count_kinds(spans[GOLD], spans[arm]) for arm in arms}, sentences


def _held_out(data: RunData, model: Plan, types: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    parts, units = [*data.tests, *(part for part in data.development if part.folds)], count()
    held: dict[str, dict[str, list[Any]]] = {part.lang: {} for part in parts}
    for part, found in zip(parts, predict(model, parts, "best"), strict=True):
        scored = scored_types(part, types)
        for number, unit in zip(units, documents(part.sentences), strict=False):
            for row, spans in ((part.sentences[at], found[at]) for at in unit):
                sides = ([span[:3] for span in side if span.type in scored] for side in (row.spans, spans))
                held[part.lang][json_digest(row.tokens)[:12]] = [number, *sides]
    return held, sorted({type_ for part in parts for type_ in scored_types(part, types)})


def _edit_sample(edits: Sequence[Edit]) -> dict[str, Any]:
    counts = dict(Counter(edit.lang for edit in edits))
    return {"counts": counts, "sample": list(map(asdict, _spread(edits, _EDITS_OF_AN_ARM)))}


def _spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    return items[:: max(1, -(-len(items) // most))]
