"""The projected sentences of one target language, and what a run tells its user about them."""

from collections import Counter
from typing import Any

import numpy as np

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.experiments.projector import Projector
from xlmr_transfer.projection.selection import entity_density, poverty_warning

_DRAWN_WORDS = 12  # a longer sentence does not fit the page


class Projected:
    def __init__(self, projector: Projector) -> None:
        self.projector, self.types = projector, projector.taggers.types
        self.sources, why = projector.ranked_sources(projector.config)
        self.sentences = projector.project(projector.config)
        density = entity_density(self.sentences, self.types)
        self.remarks = [
            why,
            f"Kept {len(self.sentences):,} of {len(projector.parallel.lines):,} sentences, "
            f"{count_words(self.sentences):,} words. "
            f"Entities per thousand words: {', '.join(f'{type_} {figure:.1f}' for type_, figure in density.items())}.",
        ]
        if warning := poverty_warning(density):
            self.remarks.append(f"Warning: {warning}")

    def picture(self) -> dict[str, Any]:
        """What the report shows."""
        projector, sentences = self.projector, self.sentences
        words = Counter(tag[2:] for row in sentences for tag in row.tags)
        counts = {lang: projector.source_counts(lang) for lang in self.sources}
        counts[f"{projector.parallel.target}, kept"] = {type_: words[type_] for type_ in self.types}
        example = max(sentences, key=lambda row: (len(row.tokens) <= _DRAWN_WORDS, len({s.type for s in row.spans})))
        return {
            "types": self.types,
            "remarks": self.remarks,
            "label_counts": counts,
            "coverage": np.histogram([row.coverage or 0 for row in sentences], 20, (0, 1))[0].tolist(),
            "example": projector.explain(example, self.sources),
        }
