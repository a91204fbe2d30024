"""The data of a projection run: labelled sources, and parallel text that holds no scored sentence."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.parallel import read_parallel
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, count_words
from xlmr_transfer.corpora.sampling import fingerprints
from xlmr_transfer.corpora.texts import parallel_groups, text_licence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.projection_settings import ProjectionConfig
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.words import letters_only

logger = logging.getLogger(__name__)

# A tenth of each source, up to this, is held out to measure its tagger.
_MEASURING_WORDS = 2000


@dataclass(frozen=True)
class Parallel:
    title: str
    licence: str
    target: str
    words: pa.Table  # a column for each language
    lines: np.ndarray  # the number of each row in the whole text
    scored: np.ndarray  # rows that nothing may learn from; they stay, so that other tools' links still fit

    def unscored(self, most: int) -> pa.Table:
        return self.words[:most].filter(~self.scored[:most])

    @property
    def sources(self) -> list[str]:
        return [lang for lang in self.words.column_names if lang != self.target]


def by_language(names: Sequence[str], flag: str) -> dict[str, str]:
    parsed = expand(names)
    if bare := next((name for name in parsed if not name.lang), None):
        raise UserError(f"{flag} {bare.source} needs its language after a colon, as in {bare.source}:en.")
    return {name.lang: name.source for name in parsed}


class ProjectionData(RunData):
    config: ProjectionConfig

    def __init__(self, config: ProjectionConfig) -> None:
        super().__init__(config, [])
        self.taggers = by_language(config.taggers, "--taggers")
        self.sources: list[Part] = []  # whole; the source tagger takes a sample of each
        self.measuring: list[Part] = []
        for part in (part for name in expand(config.sources) for part in self.trainable(name)):
            if part.lang == UNKNOWN_LANGUAGE:
                raise UserError(f"--sources {part.corpus} needs its language after a colon, as in {part.corpus}:en.")
            held = part.sampled(min(_MEASURING_WORDS, count_words(part.sentences) // 10 + 1), seed=0)
            self.measuring.append(held)
            self.sources.append(
                replace(part.excluding(fingerprints(held.sentences), quietly=True), overlapping=part.overlapping)
            )
        self.budgeted = self.use("source", [part.sampled(config.source_words, config.seed) for part in self.sources])
        self.languages = list(dict.fromkeys([*(part.lang for part in self.sources), *self.taggers]))
        if not self.languages:
            raise UserError("there are no labels to project. Give --sources corpora or finished --taggers.")

    def settle_development(self) -> None:
        """Held-out source sentences stand in for missing development data."""
        if not self.development:
            self.development = self.use("development", self.measuring)
        if not self.development:
            raise UserError("there is no development data to choose a model on. Name some with --development.")
        languages = dict.fromkeys(part.lang for part in self.development)
        target = self.config.target
        if target in self.languages:
            self.remark(f"The sources include {target}, so the control is not zero-shot.")
        elif target not in languages:
            self.remark(f"No {target} labels took part: the choice was made on {', '.join(languages)}.")

    def _is_scored(self, line: str) -> bool:
        """As a whole, or in any of its sentences."""
        sentences = (line[words[0][0] : words[-1][1]] for words in split_sentences(line))
        return bool(self.held_out) and any(letters_only([text]) in self.held_out for text in chain([line], sentences))

    def parallel(self, names: Sequence[str], target: str) -> Parallel:
        config = self.config
        if not target or not names:
            raise UserError("name the language to project into with --target, and its text with --parallel.")
        wanted = [lang for lang in self.languages if lang != target]
        text = read_parallel(parallel_groups(names, target, wanted, config.encoding), target)
        if not (sources := [lang for lang in wanted if lang in text.rows]):
            raise UserError(
                f"the parallel text has none of the source languages, {', '.join(wanted)}. Check --parallel."
            )
        lines = np.arange(len(text))
        if config.parallel_sentences is not None:  # drawn alike for every seed, so that tags and links are shared
            lines = np.sort(np.random.default_rng(0).permutation(len(text))[: config.parallel_sentences])
        text = text.select(lines, [target, *sources])
        # A sentence whose translation is scored counts as scored too.
        translations = zip(*map(text.texts, text.rows), strict=True)
        scored = np.array([any(map(self._is_scored, row)) for row in translations], bool)
        left_out = int(scored.sum())
        words = text.words(pretokenized=config.pretokenized)
        origins = [CorpusName.parse(name) for name in names]
        title = ", ".join(str(name) if name.source == "opus" else Path(name.source).name for name in origins)
        licence = strictest(text_licence(name.source) for name in origins)
        size = pc.sum(pc.list_value_length(words[target]).filter(~scored)).as_py() or 0
        self.described.append(
            Part(title, target, [], licence, overlapping=left_out).describe("parallel")
            | {"sentences": len(text) - left_out, "words": size}
        )
        if left_out:
            logger.info("%s: %d sentences left out, since they are also scored", title, left_out)
        return Parallel(title, licence, target, words, lines, scored)
