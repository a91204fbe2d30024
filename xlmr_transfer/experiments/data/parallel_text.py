"""The parallel text of a run, with its scored sentences marked."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.novelty import CANDIDATES, by_new_names
from xlmr_transfer.corpora.parallel import ParallelText, chunks, read_parallel
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.texts import parallel_groups
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import ParallelConfig
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.words import letters_only

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parallel:
    title: str
    licence: str
    target: str
    words: pa.Table  # a column for each language
    lines: np.ndarray  # the number of each row in the whole text
    scored: np.ndarray  # rows that nothing may learn from; they stay, so that other tools' links still fit

    @property
    def sources(self) -> list[str]:
        return [lang for lang in self.words.column_names if lang != self.target]

    @property
    def some_target_text(self) -> list[list[str]]:
        return next(chunks(self.words[self.target].filter(~self.scored)), [])


def _is_scored(line: str, held_out: set[str]) -> bool:
    """As a whole, or in any of its sentences."""
    sentences = (line[words[0][0] : words[-1][1]] for words in split_sentences(line))
    return bool(held_out) and any(letters_only([text]) in held_out for text in chain([line], sentences))


def _drawn(text: ParallelText, target: str, count: int | None) -> np.ndarray:
    """Alike for every seed, so that tags and links are shared."""
    if count is None:
        return np.arange(len(text))
    pool = np.random.default_rng(0).permutation(len(text))[: CANDIDATES * count]
    return np.sort(pool[list(islice(by_new_names(text.select(pool, [target]).texts(target)), count))])


def open_parallel(
    data: RunData, config: ParallelConfig, names: Sequence[str], target: str, languages: Sequence[str]
) -> Parallel:
    """In the target and those of `languages` that the text has, and noted among the run's data."""
    if not target or not names:
        raise UserError("name the language to project into with --target, and its text with --parallel.")
    wanted = [lang for lang in languages if lang != target]
    text = read_parallel(parallel_groups(names, target, wanted, config.encoding), target)
    if not (sources := [lang for lang in wanted if lang in text.rows]):
        raise UserError(f"the parallel text has none of the source languages, {', '.join(wanted)}. Check --parallel.")
    lines = _drawn(text, target, config.parallel_sentences)
    text = text.select(lines, [target, *sources])
    # A sentence whose translation is scored counts as scored too.
    translations = zip(*map(text.texts, text.rows), strict=True)
    scored = np.array([any(_is_scored(line, data.held_out) for line in row) for row in translations], bool)
    left_out = int(scored.sum())
    words = text.words(pretokenized=config.pretokenized)
    origins = [CorpusName.parse(name) for name in names]
    title = ", ".join(str(name) if name.source == "opus" else Path(name.source).name for name in origins)
    licence = strictest(data.licence_of_text(name.source) for name in origins)
    size = pc.sum(pc.list_value_length(words[target]).filter(~scored)).as_py() or 0
    data.described.append(
        Part(title, target, [], licence, overlapping=left_out).describe("parallel")
        | {"sentences": len(text) - left_out, "words": size}
    )
    if left_out:
        logger.info("%s: %d sentences left out, since they are also scored", title, left_out)
    return Parallel(title, licence, target, words, lines, scored)
