"""The projection paper's study: one choice varied at a time, chosen on development data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.evaluation.tables import score_part, scored_types
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.comparison.result_files import record_study
from xlmr_transfer.experiments.comparison.run_folder import open_stages
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.projection import projectors
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm
from xlmr_transfer.experiments.methods.shared.projected_corpus import as_trained_on
from xlmr_transfer.experiments.methods.shared.projector import Projector
from xlmr_transfer.experiments.settings.projection import ProjectionStudyConfig
from xlmr_transfer.report.projection import STUDY_FORMAT

# The paper's k is a small part of its text; these are parts of ours.
_KEPT_SHARES = (0.25, 0.5, 1.0)


class _Case:
    """One parallel text and one target."""

    def __init__(self, config: ProjectionStudyConfig, data: ProjectionData, projector: Projector) -> None:
        self.config, self.data, self.projector = config, data, projector
        self.target, self.taggers = projector.parallel.target, projector.taggers
        self.models: set[str] = set()
        self.text = [row.tokens for row in projector.project(config)]  # so that all variants share their vectors

    def measure(self) -> dict[str, Any]:
        config, parallel = self.config, self.projector.parallel
        counts = range(1, len(parallel.sources) + 1)
        sizes = sorted({max(1, round(share * min(len(self.text), config.keep_sentences))) for share in _KEPT_SHARES})
        orders = {order: [self._vary(source_order=order, source_count=n) for n in counts] for order in config.orders}
        order = max(orders, key=lambda name: np.mean([scores["f1"] for scores in orders[name]]))
        best_count = 1 + int(np.argmax([scores["f1"] for scores in orders[order]]))
        labelled = [row for part in self.data.sources if part.lang == self.target for row in part.sentences]
        case = {
            "parallel": parallel.title,
            "target": self.target,
            "orders": orders,
            "best_order": order,
            "best_count": best_count,
            "sizes": sizes,
            "selection": {
                name: [self._vary(source_order=order, selection=name, keep_sentences=k) for k in sizes]
                for name in ("coverage", "confidence", "random")
            },
            "weights": {
                name: self._vary(source_order=order, weights=name) for name in ("none", "link", "tagger", "both")
            },
            "label_counts": {lang: self.projector.source_counts(lang) for lang in parallel.sources},
            "test": {
                "supervised": self._score([labelled] * config.repeats, test=True) if labelled else None,
                "default_count": self._vary(source_order=order, test=True),
                "best_count": self._vary(source_order=order, source_count=best_count, test=True),
            },
        }
        self.taggers.stages.drop_weights(self.models)
        return case

    def _vary(self, *, test: bool = False, **changes: Any) -> dict[str, float]:
        configs = (replace(self.config, seed=self.config.seed + n, **changes) for n in range(self.config.repeats))
        return self._score((as_trained_on(self.projector.project(config), config) for config in configs), test=test)

    def _score(self, repeats: Iterable[Sequence[Sentence]], *, test: bool) -> dict[str, float]:
        """Means over the repeats. Variants that give the same sentences share one cached model."""
        config, types, scores = self.config, self.taggers.types, []
        parts = [part for part in (self.data.tests if test else self.data.development) if part.lang == self.target]
        for seed, sentences in enumerate(repeats, config.seed):
            inputs = {"text": self.text, "parallel": self.projector.learnable.columns}
            model = bilstm(
                self.taggers.stages, replace(config, seed=seed), f"study: {self.target}", sentences, types, **inputs
            )
            for part, spans in zip(parts, predict(model, parts, "study"), strict=True):
                scores.append(score_part(part, spans, scored_types(part, types), as_io=config.score_as_io)[0])
            self.models.add(model.key)
        return {name: round(float(np.mean([row[name] for row in scores])), 5) for name in ("precision", "recall", "f1")}


def projection_study(config: ProjectionStudyConfig) -> dict[str, Any]:
    """Each item of `parallel` is a text of its own, but files form one. Writes and returns the study's figures."""
    targets = config.targets or [config.target]
    if config.push_to_hub is not None:
        raise UserError("the study makes figures, not a model to upload. Leave out --push-to-hub.")
    if unknown := set(config.orders) - {"product", "f1", "similarity", "random"}:
        raise UserError(f"there is no order {min(unknown)}. Give --orders some of product, f1, similarity, random.")
    data = ProjectionData(config)
    for flag, parts in (("--development", data.development), ("--tests", data.tests)):
        if missing := set(targets) - {part.lang for part in parts}:
            raise UserError(
                f"the study needs labelled data in {min(missing) or 'each of --targets'}. Add it to {flag}."
            )
    files = [name for name in config.parallel if Path(CorpusName.parse(name).source).is_file()]
    groups = [[name] for name in config.parallel if name not in files] + ([files] if files else [])
    for names, target in product(groups, targets):
        data.add_parallel(names, target)
    data.choose_encoder()
    config = replace(config, model=data.config.model)
    with open_stages(config) as stages:
        cases = [_Case(config, data, projector).measure() for projector in projectors(Bench(data, stages))]
        study = {"format": STUDY_FORMAT, "settings": config.as_json(), "data": data.described, "cases": cases}
        record_study(Path(config.output_dir), study)
    return study
