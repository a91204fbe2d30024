"""The taggers of the source languages, and what they make of the parallel text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from xlmr_transfer.corpora.parallel import chunks
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.evaluation.tables import score_part, scored_types
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.chain.teaching import readings
from xlmr_transfer.experiments.comparison.arm_scores import predict


@dataclass(frozen=True)
class SourceTaggers:
    models: Mapping[str, Plan]  # by language
    zero_shot: Plan  # the source model as it is: what projection has to beat
    types: list[str]
    measuring: Sequence[Part] = ()

    @property
    def stages(self) -> Stages:
        return self.zero_shot.stages

    @cached_property
    def f1(self) -> dict[str, float | None]:
        """On held-out source sentences. Unknown for a finished tagger with no corpus in its language."""
        f1: dict[str, float | None] = dict.fromkeys(self.models)
        for part in self.measuring:
            (spans,) = predict(self.models[part.lang], [part], "source tagger")
            f1[part.lang] = score_part(part, spans, scored_types(part, self.types))[0]["f1"]
        return f1

    def tags(self, lang: str, sentences: pa.ChunkedArray) -> pa.Table:
        return readings(self.models[lang], self.types, chunks(sentences), len(sentences), f"tagging {lang}")
