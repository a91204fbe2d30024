"""Scoring the arms of a run side by side, each against the control."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from xlmr_transfer.corpora.loading import keep_types
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.sampling import documents
from xlmr_transfer.scoring.bsnlp import VARIANTS, Mentions, bsnlp_scores
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.scoring.intervals import interval, resampled_f1, tally
from xlmr_transfer.scoring.results import MEAN, Table
from xlmr_transfer.text.spans import Span, joined, to_tags

Predictions = list[list[Span]]


def scored_types(part: Part, model_types: Collection[str]) -> list[str]:
    """The model's types, less those that the corpus is known not to label."""
    return [type_ for type_ in model_types if part.annotated_types is None or type_ in part.annotated_types]


def score_part(
    part: Part, predicted: Predictions, types: Collection[str], as_io: bool = False
) -> tuple[dict[str, Any], np.ndarray]:
    """The scores over `types`, and the counts of each sentence for the bootstrap."""
    gold = keep_types(part.sentences, types)
    predicted = [[span for span in spans if span.type in types] for spans in predicted]
    if as_io:
        gold, predicted = (
            [replace(row, spans=joined(row.spans), ballots=None) for row in gold],
            list(map(joined, predicted)),
        )
    tags = [to_tags(spans, len(row.tokens)) for row, spans in zip(gold, predicted, strict=True)]
    scores = entity_scores([row.tags for row in gold], tags)
    if any(span.entity_id for row in gold for span in row.spans):
        scores["bsnlp"] = bsnlp_scores(_mentions_by_document(gold, predicted))
    return scores, tally([row.spans for row in gold], predicted)


def _mentions_by_document(gold: Sequence[Sentence], predicted: Predictions) -> list[tuple[Mentions, Mentions]]:
    mentions: dict[tuple[str, str], tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for row, found in zip(gold, predicted, strict=True):
        for side, spans in zip(mentions[row.lang, row.doc_id], (row.spans, found), strict=True):
            side += [(row.mention(span), span.type, span.entity_id) for span in spans]
    return list(mentions.values())


def score_tables(
    parts: Sequence[Part], predictions: Mapping[str, Sequence[Predictions]], types: Collection[str], as_io: bool = False
) -> dict[str, Table]:
    """A table for each corpus. `predictions` has, for each arm and the control first, those of each part."""
    tables: dict[str, Table] = defaultdict(dict)
    draws: dict[str, dict[str, dict[str, np.ndarray]]] = defaultdict(dict)
    for number, part in enumerate(parts):
        units = documents(part.sentences)
        tables[part.corpus][part.lang], draws[part.corpus][part.lang] = {}, {}
        for arm, predicted in predictions.items():
            scores, counts = score_part(part, predicted[number], scored_types(part, types), as_io)
            tables[part.corpus][part.lang][arm] = scores
            draws[part.corpus][part.lang][arm] = resampled_f1(counts, units, seed=number)
    for corpus, table in tables.items():
        if len(table) > 1:
            table[MEAN] = {arm: _mean([row[arm] for row in table.values()]) for arm in predictions}
            rows = draws[corpus].values()
            draws[corpus][MEAN] = {arm: np.mean([row[arm] for row in rows], axis=0) for arm in predictions}
        control, *methods = predictions
        for lang, row in table.items():
            for arm in methods:
                paired = draws[corpus][lang][arm] - draws[corpus][lang][control]
                row[arm]["difference"] = interval(row[arm]["f1"] - row[control]["f1"], paired)
    return dict(tables)


def _mean(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    means: dict[str, Any] = {
        name: float(np.mean([row[name] for row in rows])) for name in ("precision", "recall", "f1")
    }
    if all("bsnlp" in row for row in rows):
        means["bsnlp"] = {variant: _mean([row["bsnlp"][variant] for row in rows]) for variant in VARIANTS}
    return means | {"support": sum(row["support"] for row in rows)}


def selection_score(tables: Mapping[str, Table], arm: str) -> float:
    """Each development corpus has an equal say, however many languages it has."""
    return float(np.mean([[*table.values()][-1][arm]["f1"] for table in tables.values()]))
