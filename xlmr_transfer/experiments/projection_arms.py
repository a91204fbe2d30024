"""The arms of a projection run, and the projected corpus that most of them learn from."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xlmr_transfer.corpora.parallel import chunks
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.bilstm import bilstm
from xlmr_transfer.experiments.bilstm_vectors import Text
from xlmr_transfer.experiments.data import Part
from xlmr_transfer.experiments.models import Model, Pretrained, Trained
from xlmr_transfer.experiments.parallel_text import Parallel
from xlmr_transfer.experiments.projected import Projected
from xlmr_transfer.experiments.projection_data import ProjectionData
from xlmr_transfer.experiments.projection_settings import ProjectionConfig
from xlmr_transfer.experiments.projector import Projector
from xlmr_transfer.experiments.settings import CONTROL
from xlmr_transfer.experiments.source_taggers import SourceTaggers
from xlmr_transfer.experiments.stages import Stages
from xlmr_transfer.hub.dataset_folder import write_dataset_folder
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.hub.upload import push_folder
from xlmr_transfer.lexical.lexicon import Lexicons, headword, lexicon_licences
from xlmr_transfer.projection.selection import top_sentences
from xlmr_transfer.projection.translation import Translator
from xlmr_transfer.runtime import processes
from xlmr_transfer.text.spans import label_names

logger = logging.getLogger(__name__)

PROJECTED = "projected"


def as_trained_on(sentences: Sequence[Sentence], config: ProjectionConfig) -> list[Sentence]:
    return [row if config.ballots else replace(row, ballots=None) for row in sentences]


def projected_bilstm(
    projector: Projector, config: ProjectionConfig, title: str, sentences: Sequence[Sentence], text: Text = ()
) -> Model:
    """The vectors are those of `text`, or else of the sentences."""
    taggers, columns = projector.taggers, projector.parallel.unscored(config.keep_sentences).columns
    return bilstm(
        taggers.stages, config, title, sentences, taggers.types, text=text, parallel=columns, seed=config.seed
    )


class ProjectionArms:
    def __init__(self, data: ProjectionData, parallel: Parallel | None, stages: Stages) -> None:
        self.config, self.data, self.parallel, self.stages = data.config, data, parallel, stages
        self.taggers = SourceTaggers.of(data, stages)

    def arms(self) -> dict[str, Model]:
        makers = {
            "translation": self._translation,  # first, since its lexicons may be at fault
            "inverted-index": self._inverted_index,
            "xlmr": self._xlmr,
            "bilstm": self._bilstm,
        }
        made = {method: make() for method, make in makers.items() if method in self.config.methods}
        return {CONTROL: self.taggers.zero_shot} | {method: made[method] for method in self.config.methods}

    def write_corpus(self, *, upload: bool) -> Path:
        assert self.parallel is not None
        config, folder, sentences = self.config, Path(self.config.output_dir, PROJECTED), self.projected.sentences
        if processes().is_main_process:
            write_dataset_folder(
                {"train": sentences},
                folder,
                title=f"{self.parallel.title} with projected entities",
                licence=self.parallel.licence,
                description="The labels are automatic: taggers of other languages voted on them through word links. "
                "`ballots` has each word's distribution over O and the types in alphabetical order, and `coverage` "
                f"the share of words that had a link. {' '.join(self.projected.remarks)}",
            )
            if upload and config.push_to_hub is not None:
                logger.info("uploaded to %s", push_folder(folder, config.push_to_hub, private=config.private))
        return folder

    @cached_property
    def _projector(self) -> Projector:
        assert self.parallel is not None
        return Projector(self.config, self.parallel, self.taggers)

    @cached_property
    def projected(self) -> Projected:
        projected = Projected(self._projector)
        for remark in projected.remarks:
            self.data.remark(remark)
        return projected

    def _xlmr(self) -> Model:
        config, start = self.config, self.taggers.zero_shot
        if not self.data.sources:  # a finished tagger may know other types, or only its own language
            start = Pretrained(
                self.stages, config.model, label_names(self.taggers.types), config.seed, config.precision
            )
        sentences = as_trained_on(sample(self.projected.sentences, config.projected_words, config.seed), config)
        return Trained(start, "xlmr", sentences, config.training(1 if self.data.sources else config.source_epochs))

    def _bilstm(self) -> Model:
        return projected_bilstm(
            self._projector, self.config, "bilstm", as_trained_on(self.projected.sentences, self.config)
        )

    def _labelled(self, method: str, languages: Sequence[str]) -> list[Part]:
        parts = [part for part in self.data.budgeted if part.lang in languages and part.lang != self.config.target]
        if not parts:
            raise UserError(f"{method} needs labelled --sources in a language that its lexicons or text have.")
        return parts

    def _translation(self) -> Model:
        config = self.config
        lexicons = Lexicons(config.lexicons, config.encoding)
        sentences: list[Sentence] = []
        text = self._target_text()
        frequency = Counter(headword(word) for row in text for word in row)
        for part in self._labelled(
            "translation", self.data.languages if config.lexicons else self._projector.parallel.sources
        ):
            lexicon = lexicons.find(part.lang, config.target) if config.lexicons else self._projector.lexicon(part.lang)
            if lexicon is None:
                raise UserError(
                    f"no lexicon leads from {part.lang} to {config.target}. "
                    "Give --lexicons one, or two that meet in a pivot."
                )
            sentences += map(Translator(lexicon, config.target, frequency).translate, part.sentences)
        covered = np.array([row.coverage for row in sentences])
        has_entities = np.array([bool(row.spans) for row in sentences]) if config.keep_proportion else None
        kept = top_sentences(covered, covered > 0, has_entities, config.keep_sentences)
        self.data.remark(
            f"Translated {len(kept):,} sentences; the lexicons cover {covered[kept].mean():.0%} of their words."
        )
        licence = strictest(lexicon_licences(config.lexicons))
        translated = Part("lexicons", config.target, [sentences[index] for index in kept], licence)
        self.data.use("translated", [translated])
        text += [row.tokens for row in translated.sentences]
        return bilstm(
            self.stages, config, "translation", translated.sentences, self.taggers.types, text=text, seed=config.seed
        )

    def _target_text(self) -> list[list[str]]:
        if self.parallel is None:
            return []
        column = self.parallel.unscored(self.config.keep_sentences)[self.config.target]
        return [row for chunk in chunks(column) for row in chunk]

    def _inverted_index(self) -> Model:
        assert self.parallel is not None
        config = replace(self.config, bilstm_vectors="inverted-index")
        sentences = [row for part in self._labelled("inverted-index", self.parallel.sources) for row in part.sentences]
        return projected_bilstm(self._projector, config, "inverted-index", sentences)
