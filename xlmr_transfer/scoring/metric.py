"""`entity_scores` as an `evaluate.Metric` that needs no Hub. Import it late: `evaluate` loads torch."""

from typing import Any

import datasets
import evaluate

from xlmr_transfer.scoring.entities import Tags, entity_scores


class EntityF1(evaluate.Metric):
    def __init__(self) -> None:
        # In memory, so that two runs on one machine do not meet in evaluate's cache.
        super().__init__(keep_in_memory=True)

    def _info(self) -> evaluate.MetricInfo:
        tags = datasets.List(datasets.Value("string"))
        return evaluate.MetricInfo(
            description="Entity precision, recall and F1, overall and per type, for tags of any scheme.",
            citation="",
            features=datasets.Features({"predictions": tags, "references": tags}),
        )

    def _compute(self, predictions: Tags, references: Tags) -> dict[str, Any]:
        return entity_scores(references, predictions)
