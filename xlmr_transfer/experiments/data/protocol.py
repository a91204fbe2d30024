"""The data of a run, under the protocol: nothing that is scored is trained on, and budgets are seeded."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.loading import Corpus, open_corpus
from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.novelty import rich_sample
from xlmr_transfer.corpora.parts import Part, distinctly_named, parts_of, sentences_of
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, WHOLE, count_words, types_of
from xlmr_transfer.corpora.sampling import a_tenth, fingerprints, without
from xlmr_transfer.corpora.texts import TEXTS, read_unlabelled, text_licence
from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.encoder_choice import choose_encoder
from xlmr_transfer.experiments.settings.run import AUTO, RunConfig
from xlmr_transfer.hub.ancestry import Parent, mark
from xlmr_transfer.hub.licences import UNKNOWN, identifier
from xlmr_transfer.scoring.results import Step

logger = logging.getLogger(__name__)

# Runs with different seeds are scored on the same sample, so that their scores can be compared.
_SCORING_SEED = 0


class RunData:
    """Opens each corpus once. Scored data is settled first, and then kept out of all other data."""

    parent: Parent | None = None  # the tagger that the run goes on from
    stands_in = False  # whether some recipient's labels have no development data in their own language
    # Steps whose gain development data cannot show, since it lacks a language that they teach.
    unjudged: frozenset[Step] = frozenset()

    def __init__(self, config: RunConfig, fallbacks: Sequence[Sequence[CorpusName]]) -> None:
        """Where no development or test data is named, the first of `fallbacks` that has such splits gives it."""
        self.config = config
        self._corpora: dict[CorpusName, Corpus] = {}
        self.described: list[dict[str, Any]] = []
        self.remarks: list[str] = []  # what a reader of the scores has to know
        self.cuts: list[str] = []  # the training corpora that a word budget cut short
        self._folded_tests: list[Part] = []  # cross-validated, but too small to choose a model
        tests = [self._unlearnt(part) for part in self._tests(fallbacks)]
        self.held_out = fingerprints(sentences_of(tests))
        development = [self._unlearnt(part).excluding(self.held_out) for part in self._development(fallbacks)]
        self.held_out |= fingerprints(sentences_of(part for part in development if not part.folds))
        # These stay out of everything but the labels that they are among.
        self.cross_validated = fingerprints(sentences_of(development + self._folded_tests)) - self.held_out
        self.held_out |= self.cross_validated
        sampled = [
            part.sampled(None if part.folds else config.development_words, _SCORING_SEED) for part in development
        ]
        self.development = self.use("development", sampled)
        self.tests = self.use("test", [*map(self._budgeted_test, tests), *self._folded_tests])

    def folds(self) -> Iterator[Self]:
        return iter(())

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            logger.info("%s", text)
            self.remarks.append(text)

    def settle_encoder(self, texts: Mapping[str, Sequence[Words]]) -> None:
        """Unless the user named one. `texts` has what there is to read in each language that the tagger is for."""
        if self.config.model == AUTO:
            name, why = choose_encoder(texts)
            self.config = replace(self.config, model=name)
            self.remark(why)

    def require_development(self) -> None:
        if not self.development:
            learnt = " that --model has not learnt" if self.parent else ""
            raise UserError(f"there is no development data{learnt} to choose a model on. Name some with --development.")

    def open(self, name: CorpusName) -> Corpus:
        whole = replace(name, split="")
        if whole not in self._corpora:
            corpus = open_corpus(whole, self.config)
            is_own = corpus.licence == UNKNOWN and not (corpus.entry or corpus.hub_id)
            self._corpora[whole] = replace(corpus, licence=identifier(self.config.licence)) if is_own else corpus
            self._corpora[whole].notes.log(str(whole))
        return replace(self._corpora[whole], name=name)

    def licence_of_text(self, source: str) -> str:
        return text_licence(source) if source in {*TEXTS, *CATALOG, "opus"} else identifier(self.config.licence)

    def divided(self, name: CorpusName) -> Corpus:
        """A corpus that is trained on. If the run would have no development data, it gives up a tenth."""
        corpus = self.open(name).with_splits(_SCORING_SEED)
        if WHOLE in self.open(name).splits and not name.split and "train" not in corpus.splits:  # few documents
            return replace(corpus, splits={"train": corpus.split(WHOLE)})
        if "train" not in corpus.splits or "validation" in corpus.splits or self.config.development:
            return corpus
        held = a_tenth(corpus.splits["train"])
        return replace(corpus, splits=corpus.splits | {"validation": held}) if held else corpus

    def trainable(self, name: CorpusName, held_out: set[str]) -> list[Part]:
        """All of a corpus that may be trained on."""
        corpus = self.divided(name)
        rows = corpus.split("train")
        if WHOLE in self.open(name).splits and not name.split and len(corpus.splits) > 1:
            logger.info("%s has no splits, so some is kept for scoring; add @%s to its name to use all", name, WHOLE)
            drawn = self.open(name).with_splits(_SCORING_SEED).splits.get("validation", [])
            rows = rows + without(drawn, held_out)  # if it chooses nothing
        return [part.excluding(held_out) for part in parts_of(corpus, rows)]

    def training(self, role: str, name: CorpusName, words: int | None) -> list[Part]:
        parts, held_out = [], self.held_out - self.cross_validated if role == "recipient" else self.held_out
        for whole in self.trainable(name, held_out):
            parts.append(whole.sampled(words, self.config.seed))
            if (used := count_words(parts[-1].sentences)) < (size := count_words(whole.sentences)):
                logger.info("%s", f"{whole.name}: the word budget takes {used:,} of {size:,} words")
                self.cuts.append(whole.name)
        return self.use(role, parts, may_be_empty=words == 0)

    def unlabelled(self, names: Sequence[str], languages: Sequence[str], words: int | None = None) -> list[Part]:
        """A published text with no language after it is read in all of `languages` that it has."""
        parts = []
        for name in expand(names):
            entry = TEXTS.get(name.source) or CATALOG.get(name.source)
            offered = [lang for lang in languages if lang in entry.languages] if entry else [UNKNOWN_LANGUAGE]
            for lang in [name.lang] if name.lang else offered:
                sentences = read_unlabelled(replace(name, lang=lang) if entry else name, self.config.encoding)
                part = Part(Path(name.source).name, lang, sentences, self.licence_of_text(name.source))
                part = part.excluding(self.held_out)
                parts.append(replace(part, sentences=rich_sample(part.sentences, words, self.config.seed)))
        return self.use("unlabelled", parts)

    def types(self, training: Iterable[Part]) -> list[str]:
        """The entity types that the run learns."""
        inherited = [name for name in self.parent.types if name in (self.config.types or [name])] if self.parent else []
        found = sorted({*types_of(sentences_of(training)), *inherited})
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

    def _unlearnt(self, part: Part) -> Part:
        """What the parent has learnt cannot score its child."""
        if not self.parent:
            return part
        new = [row for row in part.sentences if mark(row) not in self.parent.learnt]
        if seen := len(part.sentences) - len(new):
            self.remark(f"{seen:,} sentences of {part.name} are not scored, since --model has learnt from them.")
        # A file that adds a type may leave the others unlabelled.
        return replace(part, sentences=new, annotated_types=part.annotated_types or types_of(part.sentences))

    def _tests(self, fallbacks: Sequence[Sequence[CorpusName]]) -> list[Part]:
        return self._scored(self.config.tests, fallbacks, "test")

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
                    f"no {role} sentence is left in {part.name}: all have another role. Give each role its own data."
                )
        self.described += [part.describe(role) for part in parts]
        return parts
