"""The projected sentences of one target language, and what a run tells its user about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.experiments.methods.shared.projector import Projector
from xlmr_transfer.experiments.settings.run import ParallelConfig
from xlmr_transfer.hub.dataset_folder import write_dataset_folder
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.projection.selection import entity_density, poverty_warning

_DRAWN_WORDS = 12  # a longer sentence does not fit the page


def as_trained_on(sentences: Sequence[Sentence], config: ParallelConfig) -> list[Sentence]:
    return [row if config.ballots else replace(row, ballots=None) for row in sentences]


class ProjectedCorpus:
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
        self.warning = poverty_warning(density)
        self.remarks += [f"Warning: {self.warning}"] if self.warning else []

    def save(self, folder: Path) -> None:
        parallel = self.projector.parallel
        if is_main_process():
            write_dataset_folder(
                {"train": self.sentences},
                folder,
                title=f"{parallel.title} with projected entities",
                licence=parallel.licence,
                description="The labels are automatic: taggers of other languages voted on them through word links. "
                "`ballots` has each word's distribution over O and the types in alphabetical order, and `coverage` "
                f"the share of words that had a link. {' '.join(self.remarks)}",
            )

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
