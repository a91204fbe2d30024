"""A model's card, from the results of its run or of its distillation."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined
from yaml import YAMLError

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub import card_text
from xlmr_transfer.hub.card_text import is_hub_id, language_codes, one_line, unescaped, without_folders, without_tokens
from xlmr_transfer.hub.licences import card_fields, strictest
from xlmr_transfer.hub.model_files import CARD_FILE, model_file
from xlmr_transfer.scoring.distillation import Distillation
from xlmr_transfer.scoring.results import MEAN, Results, Table, bsnlp_rows, ladder_rows, table_rows

_TASK = "token-classification"
_STARTER = "starter"
_STARTER_TABLE = re.compile(rf"{_STARTER}(@\w+)?( \(\d+\))?")
_SCORED_ROLES = ("development", "test")
_INHERITED = "parent's "
_DATA_COLUMNS = ("role", "corpus", "lang", "licence", "sentences", "words")

Rows = Sequence[Mapping[str, Any]]


class Base(NamedTuple):
    """What a model began as: an encoder that the run trained, a finished tagger that it only copied, or nothing."""

    kind: Literal["encoder", "finished", "bilstm"]
    name: str = ""


def model_card(
    results: Results,
    arm: str,
    *,
    types: Sequence[str],
    descriptions: Mapping[str, str],
    command: str,
    base: Base,
) -> str:
    """The README.md of one arm's model. `descriptions` has a sentence about each arm."""
    # Scores on the starter corpus show that the code runs, and no more.
    tests = {name: table for name, table in results.tests.items() if not _STARTER_TABLE.fullmatch(name)}
    title = one_line(f"{without_folders(base.name).rpartition('/')[2] or 'bi-LSTM'} for named entities ({arm})")
    metadata = _metadata(
        results.data, [] if base.kind == "finished" else results.data, base.name, is_stock=base.kind != "bilstm"
    )
    if tests:
        metadata.model_name, metadata.eval_results = title, list(_eval_results(results, tests, arm))
    return _render(
        "model_card",
        metadata,
        results,
        command,
        title=title,
        types=types,
        kind=base.kind,
        base_model=without_folders(base.name),
        arm=arm,
        descriptions=descriptions,
        ladder_rows=ladder_rows(results.ladder) if arm == results.best and len(results.ladder) > 1 else [],
        score_tables=list(_score_tables(tests)),
    )


def student_card(results: Distillation, types: Sequence[str], command: str) -> str:
    teacher, start = results.settings["model"], results.settings["student"]
    metadata = _metadata(results.data, results.data, start, is_stock=False)
    names = {"teacher": without_folders(teacher), "base_model": without_folders(start)}
    return _render("student_card", metadata, results, command, types=types, kind="encoder", **names)


def _metadata(data: Rows, learnt_from: Rows, base: str, *, is_stock: bool) -> ModelCardData:
    training = [row for row in learnt_from if row["role"] not in _SCORED_ROLES and row["sentences"] != 0]
    languages = language_codes(row["lang"] for row in [*training, *data])
    widget = [{"text": text, "example_title": lang} for lang, text in _examples(languages).items()]
    return ModelCardData(
        base_model=base if is_hub_id(base) else None,
        datasets=list(dict.fromkeys(row["hub_id"] for row in training if row.get("hub_id"))) or None,
        language=languages or None,
        library_name="transformers" if is_stock else "xlmr-transfer",
        **card_fields(strictest(row["licence"] for row in training)),
        metrics=["f1", "precision", "recall"],
        pipeline_tag=_TASK,
        tags=["named-entity-recognition", "xlmr-transfer"],
        inference=None if is_stock else False,
        widget=widget if is_stock else None,
    )


def _render(name: str, metadata: ModelCardData, results: Results | Distillation, command: str, **values: Any) -> str:
    loader = PackageLoader("xlmr_transfer.hub")
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"escaped": card_text.escaped, "table": card_text.table, "fenced": card_text.fenced}
    card = environment.get_template(f"{name}.md.jinja").render(
        metadata=metadata.to_yaml(),
        example=json.dumps(next(iter(_examples(metadata.language or []).values())), ensure_ascii=False),
        results=results,
        data_rows=[_DATA_COLUMNS, *([row[column] or "" for column in _DATA_COLUMNS] for row in results.data)],
        licence=metadata.license_name or metadata.license,
        command=command,
        versions=[f"{name} {results.environment[name]}" for name in ("xlmr-transfer", "transformers", "torch")],
        **values,
    )
    return without_tokens(card)


def inherited_data(model: str) -> list[dict[str, Any]]:
    """What a model's card says that it learnt from, as rows for the card of a model that goes on from it."""
    card = ModelCard("---\n{}\n---\n")
    with suppress(UserError, ValueError, YAMLError):  # with no card to read, its licence is unknown
        card = ModelCard(model_file(model, CARD_FILE).read_text(encoding="utf-8"), ignore_metadata_errors=True)
    section = card.text.partition("\n## Data\n")[2].partition("\n## ")[0]
    lines = [list(map(unescaped, re.split(r"(?<!\\)\|", line)[1:-1])) for line in section.splitlines()]
    cells = [dict(zip(_DATA_COLUMNS, line, strict=True)) for line in lines if len(line) == len(_DATA_COLUMNS)][2:]
    rows: list[dict[str, Any]] = [row for row in cells if row["role"] not in _SCORED_ROLES]
    for row in rows:
        row |= {name: int(row[name]) if row[name].isdigit() else None for name in ("sentences", "words")}
        row["hub_id"] = row["corpus"] if row["corpus"] in (card.data.get("datasets") or ()) else None
    licence = strictest([card.data.get("license_name") or card.data.get("license")])
    itself = ["model", without_folders(model), "", licence, None, None]
    rows.append(dict(zip(_DATA_COLUMNS, itself, strict=True)))
    return [row | {"role": f"{_INHERITED}{row['role'].removeprefix(_INHERITED)}", "overlapping": 0} for row in rows]


def _examples(languages: Sequence[str]) -> dict[str, str]:
    """For each language that the starter corpus has, a different sentence with several entities."""
    offered = [lang for lang in languages if lang in CATALOG[_STARTER].languages] or ["en"]
    return {
        lang: [row.text or "" for row in read_starter(lang)["test"] if len(row.spans) > 1][number]
        for number, lang in enumerate(offered)
    }


def _score_tables(tests: Mapping[str, Table]) -> Iterator[tuple[str, list[list[str]]]]:
    for name, table in tests.items():
        yield f"{name}: entity F1", table_rows(table)
        if rows := bsnlp_rows(table):
            yield f"{name}: BSNLP F1, strict / relaxed exact / relaxed partial", rows


def _metrics(scores: Mapping[str, Any]) -> Iterator[tuple[str, str, float]]:
    yield "f1", "Entity F1", scores["f1"]
    yield "precision", "Entity precision", scores["precision"]
    yield "recall", "Entity recall", scores["recall"]
    for metric, figures in scores.get("bsnlp", {}).items():
        yield f"bsnlp_{metric}_f1", f"BSNLP {metric.replace('_', ' ')} F1", figures["f1"]


def _eval_results(results: Results, tests: Mapping[str, Table], arm: str) -> Iterator[EvalResult]:
    hub_ids = {row["corpus"]: row.get("hub_id") for row in results.data}
    labels: set[str] = set()
    for name, table in tests.items():
        corpus, _, split = name.rpartition("@") if re.search(r"@\w+$", name) else (name, "", "")
        # A corpus that is not on the Hub needs a label of an id's shape. Results under equal labels would merge.
        label = hub_ids.get(name) or re.sub(r"[^a-z0-9]+", "-", corpus.lower()).strip("-") or "corpus"
        while f"{label}@{split}" in labels:
            label += "_"
        labels.add(f"{label}@{split}")
        for lang in (lang for lang in table if lang != MEAN):
            for scored in dict.fromkeys([arm, results.control]):
                for kind, metric, value in _metrics(table[lang][scored]):
                    yield EvalResult(
                        task_type=_TASK,
                        task_name="Named-entity recognition",
                        dataset_type=label,
                        dataset_name=one_line(f"{name} ({lang})"),
                        dataset_config=one_line(lang),
                        dataset_split=split or None,
                        metric_type=kind if scored == arm else f"control_{kind}",
                        metric_name=metric if scored == arm else f"{metric} of the control",
                        metric_value=round(float(value), 4),
                    )
