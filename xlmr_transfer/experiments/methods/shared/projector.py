"""From parallel text and source taggers to projected sentences. Tags and links are cached; voting is quick."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from xlmr_transfer.corpora.parallel import CHUNK_ROWS, column_digest
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.stages import stage_key
from xlmr_transfer.experiments.data.parallel_text import Parallel
from xlmr_transfer.experiments.data.projection import by_language
from xlmr_transfer.experiments.methods.shared.source_taggers import SourceTaggers
from xlmr_transfer.experiments.settings.run import ParallelConfig
from xlmr_transfer.lexical.lexicon import Lexicon, headword
from xlmr_transfer.lexical.wals import Similarity, Wals
from xlmr_transfer.projection.aligners.links import Aligner, Link
from xlmr_transfer.projection.aligners.pharaoh import PharaohAligner
from xlmr_transfer.projection.repair import is_complete
from xlmr_transfer.projection.selection import rank_sources, top_sentences
from xlmr_transfer.projection.sentences import project_sentence
from xlmr_transfer.projection.voting import Witness, confidence, coverage

_LINKS = pa.schema(
    {"source": pa.list_(pa.int32()), "target": pa.list_(pa.int32()), "probability": pa.list_(pa.float32())}
)


class Projector:
    def __init__(
        self, config: ParallelConfig, parallel: Parallel, taggers: SourceTaggers, aligner: Callable[[], Aligner]
    ) -> None:
        self.config, self.parallel, self.taggers, self._make_aligner = config, parallel, taggers, aligner
        self._link_files = by_language(config.links, "--links")
        if self._link_files and (config.parallel_sentences or not config.pretokenized):
            raise UserError("--links counts another tool's words and lines: add --pretokenized, and draw no sample.")
        if stray := self._link_files.keys() - set(parallel.sources):
            raise UserError(
                f"--links takes FILE:SOURCE_LANG, and {min(stray)} is none of {', '.join(parallel.sources)}."
            )
        self._evidence: dict[str, pa.Table] = {}

    @property
    def learnable(self) -> pa.Table:
        """The words of as many sentences as may be kept, less those that are scored."""
        most = self.config.keep_sentences
        return self.parallel.words[:most].filter(~self.parallel.scored[:most])

    @cached_property
    def similarity(self) -> dict[str, Similarity]:
        wals = Wals()
        return {lang: wals.similarity(lang, self.parallel.target) for lang in self.parallel.sources}

    def ranked_sources(self, config: ParallelConfig) -> tuple[list[str], str]:
        """The sources that vote, and a sentence on why."""
        sources, order = self.parallel.sources, config.source_order
        if len(sources) <= config.source_count:
            return sources, f"Sources: {', '.join(sources)}."
        f1 = {lang: self.taggers.f1[lang] for lang in sources}
        similar = self.similarity if order in ("similarity", "product") else {}
        ranked = rank_sources(f1, {lang: item.value for lang, item in similar.items()}, order, config.seed)

        def reasons(lang: str) -> str:
            measured = "F1 unknown" if (score := f1[lang]) is None else f"F1 {100 * score:.1f}"
            return f"{lang} ({measured}{f'; {similar[lang]}' if similar else ''})"

        count = config.source_count
        return ranked[:count], f"Sources, the first {count} of: {', '.join(map(reasons, ranked))}."

    def project(self, config: ParallelConfig) -> list[Sentence]:
        """The kept sentences. `config` may differ from the projector's own in how it votes and selects."""
        sources, types = self.ranked_sources(config)[0], self.taggers.types
        count = len(self.parallel.lines)
        merit = np.random.default_rng(config.seed).random(count)
        usable, has_entities, complete = np.zeros((3, count), bool)
        for row, words, witnesses in self._rows(sources, np.arange(count)):
            covered = coverage(len(words), witnesses)
            usable[row] = covered > 0 and not self.parallel.scored[row]  # unlinked, it would pass for all O
            spans = project_sentence(words, witnesses, types, config.weights, config.repair).spans
            has_entities[row], complete[row] = bool(spans), not config.repair or is_complete(spans, witnesses)
            if config.selection != "random":
                merit[row] = covered if config.selection == "coverage" else confidence(witnesses)
        if 2 * (usable & complete).sum() >= usable.sum():  # otherwise few but those with no entity would be left
            usable &= complete
        kept = top_sentences(merit, usable, has_entities if config.keep_proportion else None, config.keep_sentences)
        if self.parallel.scored.all():
            raise UserError(f"every sentence of {self.parallel.title} is also scored. Give --parallel other text.")
        if not len(kept):
            raise UserError(f"no sentence of {self.parallel.title} has any word link. Check that its lines correspond.")
        sentences = []
        for row, words, witnesses in self._rows(sources, kept):
            name = f"{self.parallel.target}-{self.parallel.lines[row] + 1}"
            sentence = project_sentence(words, witnesses, types, config.weights, config.repair)
            sentences.append(replace(sentence, id=name, doc_id=name, lang=self.parallel.target))
        return sentences

    def lexicon(self, lang: str) -> Lexicon:
        """Each source word with the target word that it is most often linked to."""
        counts: Counter[tuple[str, str]] = Counter()
        for row, words, (witness,) in self._rows([lang], np.arange(len(self.parallel.lines))):
            if not self.parallel.scored[row]:
                pairs = ((witness.words[link.source], words[link.target]) for link in witness.links)
                counts.update((headword(source), target.lower()) for source, target in pairs)
        return {word: [translation] for (word, translation), _ in reversed(counts.most_common())}

    def source_counts(self, lang: str) -> dict[str, int]:
        """How many words of each type the tagger finds on a source side."""
        types = self.taggers.types
        counts = np.zeros(1 + len(types), int)
        for _, _, (witness,) in self._rows([lang], np.arange(len(self.parallel.lines))):
            counts += np.bincount(witness.shares.argmax(axis=1), minlength=len(counts))
        return dict(zip(types, counts[1:].tolist(), strict=True))

    def explain(self, sentence: Sentence, sources: Sequence[str]) -> dict[str, Any]:
        """A projected sentence with its ballots, and each source's words, types and links."""
        rows = np.flatnonzero(self.parallel.lines + 1 == int(sentence.id.rpartition("-")[2]))
        ((_, words, witnesses),) = self._rows(sources, rows)
        names = ["", *self.taggers.types]
        return {
            "lang": sentence.lang,
            "words": words,
            "types": [tag[2:] for tag in sentence.tags],
            "ballots": sentence.ballots,
            "sources": [
                {
                    "lang": lang,
                    "words": witness.words,
                    "types": [names[index] for index in witness.shares.argmax(axis=1)],
                    "links": witness.links,
                }
                for lang, witness in zip(sources, witnesses, strict=True)
            ],
        }

    def _rows(self, sources: Sequence[str], rows: np.ndarray) -> Iterator[tuple[int, list[str], list[Witness]]]:
        """`rows` rises. They are read a chunk at a time, so the text is never all in memory."""
        tables, classes = [self._evidence_of(lang) for lang in sources], 1 + len(self.taggers.types)
        for start in range(0, len(self.parallel.lines), CHUNK_ROWS):
            wanted = rows[slice(*np.searchsorted(rows, [start, start + CHUNK_ROWS]))]
            words, *evidence = (
                table.slice(start, CHUNK_ROWS).take(wanted - start).to_pylist()
                for table in [self.parallel.words[self.parallel.target], *tables]
            )
            for row, sentence, *items in zip(wanted.tolist(), words, *evidence, strict=True):
                yield row, sentence, [_witness(item, classes) for item in items]

    def _evidence_of(self, lang: str) -> pa.Table:
        if lang not in self._evidence:
            source, target = self.parallel.words[lang], self.parallel.words[self.parallel.target]
            aligner = self._aligner(lang)
            key = stage_key("links", aligner.identity, column_digest(source), column_digest(target))
            links = self.taggers.stages.table(key, _LINKS, _link_rows(aligner, source, target))
            tags = self.taggers.tags(lang, source)
            names = ["words", *tags.column_names, *links.column_names]
            self._evidence[lang] = pa.table([source, *tags.columns, *links.columns], names)
        return self._evidence[lang]

    def _aligner(self, lang: str) -> Aligner:
        if lang in self._link_files:
            return PharaohAligner(Path(self._link_files[lang]))
        return self._make_aligner()


def _link_rows(aligner: Aligner, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterator[dict[str, object]]:
    for links in aligner.align(source, target):
        yield {name: [link[column] for link in links] for column, name in enumerate(_LINKS.names)}


def _witness(item: dict[str, list], classes: int) -> Witness:
    links = list(map(Link, item["source"], item["target"], item["probability"]))
    shares = np.array(item["shares"], np.float32).reshape(-1, classes)
    return Witness(shares, item["entities"], links, item["words"] or [])
