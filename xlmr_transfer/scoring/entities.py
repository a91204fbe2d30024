"""Entity precision, recall and F1, by seqeval."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from seqeval.metrics.v1 import precision_recall_fscore_support
from seqeval.scheme import IOB2

from xlmr_transfer.text.spans import bare_tags_open, to_spans, to_tags

Tags = Sequence[Sequence[str]]


def scores_of(precision: float, recall: float, support: int) -> dict[str, Any]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"precision": float(precision), "recall": float(recall), "f1": float(f1), "support": int(support)}


def entity_scores(gold: Tags, predicted: Tags) -> dict[str, Any]:
    """Micro-averaged scores from 0 to 1, with those of each type under `types`. Tags may be of any scheme."""
    # seqeval misreads bare and IO tags, and in strict mode some type names, so it gets numbered IOB2.
    sides = []
    for tags in (gold, predicted):
        bare_opens = bare_tags_open(set(chain.from_iterable(tags)))
        sides.append([to_spans(row, bare_opens=bare_opens) for row in tags])
    types = sorted({span.type for side in sides for spans in side for span in spans})
    if not types:
        return scores_of(0, 0, 0) | {"types": {}}
    numbers = {type_: f"{number:06}" for number, type_ in enumerate(types)}
    numbered = [
        [
            to_tags([span._replace(type=numbers[span.type]) for span in spans], len(row))
            for spans, row in zip(side, tags, strict=True)
        ]
        for side, tags in zip(sides, (gold, predicted), strict=True)
    ]
    options = {"scheme": IOB2, "zero_division": 0}
    precision, recall, _, support = precision_recall_fscore_support(*numbered, average="micro", **options)
    by_type = np.transpose(precision_recall_fscore_support(*numbered, average=None, **options))
    return scores_of(precision, recall, support) | {
        "types": {type_: scores_of(*row[[0, 1, 3]]) for type_, row in zip(types, by_type, strict=True)}
    }
