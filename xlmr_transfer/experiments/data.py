"""The data of a run, under the protocol: nothing that is scored is trained on, and budgets are seeded."""

import hashlib
import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.loading import Corpus, keep_types, open_corpus
from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.rows import WHOLE, Sentence, count_words, types_of
from xlmr_transfer.corpora.sampling import fingerprints, sample, split_by_document, without
from xlmr_transfer.corpora.texts import TEXTS, read_unlabelled, text_licence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings import RunConfig

logger = logging.getLogger(__name__)

# Runs with different seeds are scored on the same sample, so that their scores can be compared.
_SCORING_SEED = 0


def digest(sentences: Iterable[Sentence]) -> str:
    """Of all that a model can see in these sentences."""
    hasher = hashlib.sha256()
    for sentence in sentences:
        hasher.update(json.dumps([sentence.tokens, sentence.tags, sentence.text, sentence.ballots]).encode())
    return hasher.hexdigest()


@dataclass(frozen=True)
class Part:
    """Sentences of one corpus in one language, in one role."""

    corpus: str  # parts of one corpus share a table
    lang: str
    sentences: list[Sentence]
    licence: str = "unknown"
    annotated_types: list[str] | None = None  # all that its annotators looked for, where that is known
    hub_id: str | None = None
    always_whole: bool = False
    overlapping: int = 0  # sentences left out because they are scored

    @cached_property
    def digest(self) -> str:
        return digest(self.sentences)

    @property
    def name(self) -> str:
        return f"{self.corpus} {self.lang}"

    def describe(self, role: str) -> dict[str, Any]:
        return {
            "role": role,
            "corpus": self.corpus,
            "lang": self.lang,
            "licence": self.licence,
            "hub_id": self.hub_id,
            "sentences": len(self.sentences),
            "words": count_words(self.sentences),
            "overlapping": self.overlapping,
        }

    def excluding(self, held_out: set[str], *, quietly: bool = False) -> "Part":
        kept = without(self.sentences, held_out)
        if (dropped := len(self.sentences) - len(kept)) and not quietly:
            logger.info("%s: %d sentences left out, since they are also scored", self.name, dropped)
        return replace(self, sentences=kept, overlapping=dropped)

    def sampled(self, words: int | None, seed: int, *, whole_documents: bool = False) -> "Part":
        return replace(self, sentences=sample(self.sentences, words, seed, whole_documents=whole_documents))


def parts_of(corpus: Corpus, sentences: Iterable[Sentence], title: str | None = None) -> list[Part]:
    by_language = defaultdict(list)
    for sentence in sentences:
        by_language[sentence.lang].append(sentence)
    annotated = corpus.types if corpus.entry else None
    always_whole = bool(corpus.entry and corpus.entry.always_whole)
    return [
        Part(title or corpus.title, lang, rows, corpus.licence, annotated, corpus.hub_id, always_whole)
        for lang, rows in by_language.items()
    ]


def distinctly_named(parts: Sequence[Part]) -> list[Part]:
    """Two files of one name must not share a row of a table."""
    seen: Counter[str] = Counter()
    named = []
    for part in parts:
        seen[part.name] += 1
        named.append(part if seen[part.name] == 1 else replace(part, corpus=f"{part.corpus} ({seen[part.name]})"))
    return named


class RunData:
    """Opens each corpus once. Scored data is settled first, and then kept out of all other data."""

    def __init__(self, config: RunConfig, fallbacks: Sequence[Sequence[CorpusName]]) -> None:
        """Where no development or test data is named, the first of `fallbacks` that has such splits gives it."""
        self.config = config
        self._corpora: dict[CorpusName, Corpus] = {}
        self.described: list[dict[str, Any]] = []
        self.remarks: list[str] = []  # what a reader of the scores has to know
        tests = self._scored(config.tests, fallbacks, "test")
        self.held_out = fingerprints(sentence for part in tests for sentence in part.sentences)
        development = [part.excluding(self.held_out) for part in self._development(fallbacks)]
        self.held_out |= fingerprints(sentence for part in development for sentence in part.sentences)
        self.development = self.use(
            "development", [part.sampled(config.development_words, _SCORING_SEED) for part in development]
        )
        self.tests = self.use("test", [self._budgeted_test(part) for part in tests])

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            logger.info("%s", text)
            self.remarks.append(text)

    def require_development(self) -> None:
        if not self.development:
            raise UserError("there is no development data to choose a model on. Name some with --development.")

    def open(self, name: CorpusName) -> Corpus:
        whole = replace(name, split="")
        if whole not in self._corpora:
            self._corpora[whole] = open_corpus(whole, self.config)
            self._corpora[whole].notes.log(str(whole))
        return replace(self._corpora[whole], name=name)

    def divided(self, name: CorpusName) -> Corpus:
        """A corpus that is trained on. If the run would have no development data, it gives up a tenth."""
        corpus = self.open(name).with_splits(_SCORING_SEED)
        if "train" not in corpus.splits or "validation" in corpus.splits or self.config.development:
            return corpus
        held = split_by_document(corpus.splits["train"], _SCORING_SEED).get("validation")
        return replace(corpus, splits=corpus.splits | {"validation": held}) if held else corpus

    def trainable(self, name: CorpusName) -> list[Part]:
        """All of a corpus that may be trained on."""
        corpus = self.divided(name)
        rows = corpus.split("train")
        if WHOLE in self.open(name).splits and not name.split:
            logger.info("%s has no splits, so some is kept for scoring; add @%s to its name to use all", name, WHOLE)
            rows = rows + without(corpus.splits.get("validation", []), self.held_out)  # if it chooses nothing
        parts = [part.excluding(self.held_out) for part in parts_of(corpus, rows)]
        if self.config.types:
            parts = [replace(part, sentences=keep_types(part.sentences, self.config.types)) for part in parts]
        return parts

    def training(self, role: str, name: CorpusName, words: int | None) -> list[Part]:
        parts = []
        for whole in self.trainable(name):
            parts.append(whole.sampled(words, self.config.seed))
            if (used := count_words(parts[-1].sentences)) < (size := count_words(whole.sentences)):
                logger.info("%s", f"{whole.name}: the word budget takes {used:,} of {size:,} words")
        return self.use(role, parts, may_be_empty=words == 0)

    def unlabelled(self, names: Sequence[str], languages: Sequence[str]) -> list[Part]:
        parts = []
        for name in expand(names):
            entry = TEXTS.get(name.source) or CATALOG.get(name.source)
            if not name.lang and entry is None:
                raise UserError(f"name the language of {name.source} after a colon, as in {name.source}:uk.")
            offered = [lang for lang in languages if entry and lang in entry.languages]
            for lang in [name.lang] if name.lang else offered:
                sentences = read_unlabelled(replace(name, lang=lang), self.config.encoding)
                part = Part(Path(name.source).name, lang, sentences, text_licence(name.source))
                parts.append(part.excluding(self.held_out))
        return self.use("unlabelled", parts)

    def types(self, training: Iterable[Part]) -> list[str]:
        """The entity types that the run learns."""
        found = types_of(sentence for part in training for sentence in part.sentences)
        if missing := sorted(set(self.config.types) - set(found)):
            raise UserError(f"the training data has no entity of type {missing[0]}. Check --types and the budgets.")
        if not found:
            raise UserError("the training data has no entities. Check its tag column.")
        for part in [*self.development, *self.tests]:
            if not set(found) & set(types_of(part.sentences)):
                raise UserError(
                    f"the scored part of {part.name} has no entity of the training data's types, {', '.join(found)}. "
                    f"See --map-types; or, if it is too small to divide, add @{WHOLE} to its name."
                )
        return found

    def _development(self, fallbacks: Sequence[Sequence[CorpusName]]) -> list[Part]:
        return self._scored(self.config.development, fallbacks, "validation")

    def _scored(self, names: Sequence[str], fallbacks: Sequence[Sequence[CorpusName]], split: str) -> list[Part]:
        trained_on = [name for group in fallbacks for name in group]
        corpora = [
            self.divided(name) if name.split or name in trained_on else self.open(name)
            for name in dict.fromkeys(expand(names))
        ]
        for group in fallbacks:
            offered = [self.divided(name) for name in group if not name.split]
            corpora = corpora or [corpus for corpus in offered if split in corpus.splits]
        parts = []
        for corpus in corpora:
            if corpus.entry and corpus.entry.automatic and corpus.name.source != "starter":  # the demo says so
                self.remark(f"{corpus.name} has automatic labels: its scores are only a rough guide.")
            letter = corpus.entry.letter if corpus.entry and split == "test" and not corpus.name.split else ""
            parts += parts_of(corpus, corpus.scored(split), f"{letter} ({corpus.title})" if letter else None)
        return distinctly_named(parts)

    def _budgeted_test(self, part: Part) -> Part:
        return part.sampled(None if part.always_whole else self.config.test_words, _SCORING_SEED, whole_documents=True)

    def use(self, role: str, parts: list[Part], *, may_be_empty: bool = False) -> list[Part]:
        for part in parts:
            if not part.sentences and not may_be_empty:
                raise UserError(
                    f"no {role} sentence is left in {part.name}: all are also scored. Give each role its own data."
                )
        self.described += [part.describe(role) for part in parts]
        return parts
