"""The taggers of the source languages, and what they make of the parallel text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from xlmr_transfer.corpora.parallel import chunks, column_digest
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.evaluation.tables import score_part, scored_types
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import Stages, stage_key
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.decoding import type_probabilities

_SCHEMA = pa.schema({"shares": pa.list_(pa.float32()), "entities": pa.list_(pa.int32())})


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
        """For each sentence: every word's distribution over O and `types`, flattened, and its entity's number."""
        model = self.models[lang]
        key = stage_key("source-tags", model.key, self.types, column_digest(sentences))
        return self.stages.table(key, _SCHEMA, self._tag(model, sentences, f"tagging {lang}"))

    def _tag(self, model: Plan, sentences: pa.ChunkedArray, title: str) -> Iterator[dict[str, object]]:
        tagger = Tagger(model.build())
        # By name; a type that is not projected counts as O.
        classes = [0, *(1 + self.types.index(type_) if type_ in self.types else 0 for type_ in tagger.types)]
        merge = np.eye(1 + len(self.types), dtype=np.float32)[classes]
        done = 0
        for chunk in chunks(sentences):
            done += len(chunk)
            outputs = tagger.probabilities(chunk, shared_as=f"{title}, to {done:,} of {len(sentences):,}")
            for words, output in zip(chunk, outputs, strict=True):
                entities = np.full(len(output), -1, np.int32)
                for number, span in enumerate(tagger.spans(words, output)):
                    entities[span.start : span.end] = number
                yield {"shares": (type_probabilities(output) @ merge).ravel(), "entities": entities}
