"""Entity precision, recall and F1, by seqeval."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from seqeval.metrics.v1 import precision_recall_fscore_support
from seqeval.scheme import IOB2

from xlmr_transfer.text.spans import OUTSIDE, Span, bare_tags_open, to_spans

Tags = Sequence[Sequence[str]]


def scores_of(precision: float, recall: float, support: int) -> dict[str, Any]:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {"precision": float(precision), "recall": float(recall), "f1": float(f1), "support": int(support)}


def entity_scores(gold: Tags, predicted: Tags) -> dict[str, Any]:
    """Micro-averaged scores from 0 to 1, with those of each type under `types`. Tags may be of any scheme."""
    if list(map(len, gold)) != list(map(len, predicted)):
        raise ValueError("the gold and the predicted tags differ in their number of sentences or of words")
    return span_scores(_spans(gold), _spans(predicted))


def _spans(tags: Tags) -> list[list[Span]]:
    bare_opens = bare_tags_open(set(chain.from_iterable(tags)))
    return [to_spans(row, bare_opens=bare_opens) for row in tags]


def span_scores(gold: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]) -> dict[str, Any]:
    """The same scores, from the spans of each sentence."""
    sides = [
        {(sentence, span.start, span.end): span.type for sentence, spans in enumerate(side) for span in spans}
        for side in (gold, predicted)
    ]
    types = sorted({type_ for side in sides for type_ in side.values()})
    if not types:
        return scores_of(0, 0, 0) | {"types": {}}
    # seqeval's time grows with the square of a sequence's length, and it misreads some type names. So each place
    # where either side has an entity is a sequence of one tag, and types go by number.
    tags = {None: [OUTSIDE]} | {type_: [f"B-{number:06}"] for number, type_ in enumerate(types)}
    places = sides[0] | sides[1]
    sequences = [[tags[side.get(place)] for place in places] for side in sides]
    by_type = precision_recall_fscore_support(*sequences, average=None, scheme=IOB2, zero_division=0)
    precision, recall, _, support = precision_recall_fscore_support(
        *sequences, average="micro", scheme=IOB2, zero_division=0
    )
    return scores_of(precision, recall, support) | {
        "types": {type_: scores_of(*row[[0, 1, 3]]) for type_, row in zip(types, np.transpose(by_type), strict=True)}
    }
