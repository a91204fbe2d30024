"""The donors, recipients, and unlabelled and parallel text of a transfer run."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

from xlmr_transfer.corpora.loading import Corpus
from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.parts import Part, distinctly_named, parts_of, sentences_of
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, WHOLE, Sentence, count_entities
from xlmr_transfer.corpora.sampling import a_tenth, without
from xlmr_transfer.corpora.texts import names_with_language
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.development import FEWEST_ENTITIES, cross_validated, stand_ins
from xlmr_transfer.experiments.data.parallel_text import Parallel, open_parallel
from xlmr_transfer.experiments.data.projection import by_language
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import AUTO, XLM_R
from xlmr_transfer.experiments.settings.transfer import TransferConfig
from xlmr_transfer.hub.ancestry import Parent
from xlmr_transfer.hub.model_card import inherited_data
from xlmr_transfer.text.kinship import by_kinship

_FEW_SENTENCES = 2000


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    labelled: list[Sentence]
    unlabelled: list[Sentence]

    @property
    def text(self) -> list[Sentence]:
        return self.labelled + self.unlabelled


class TransferData(RunData):
    config: TransferConfig

    def __init__(self, config: TransferConfig, read: Collection[str] = ("unlabelled", "parallel")) -> None:
        """`read` names the settings whose optional data the run's methods use."""
        donors, recipients = expand(config.donors), expand(config.recipients)
        self.parent = None if config.model in (AUTO, XLM_R) else Parent.of(config.model, config.map_types)
        self._labelled = [name for name in recipients if not name.is_language_code]
        if not donors and not (self.parent and self._labelled):
            raise UserError(
                "there is nothing to learn from. Name a labelled corpus with --donors, or go on from a finished tagger "
                "with --model and labelled --recipients."
            )
        super().__init__(config, [self._labelled, donors])
        self.described += self.parent.data if self.parent else []
        donor_parts = [part for name in donors for part in self.training("donor", name, config.donor_words)]
        recipient_parts = []
        for name in recipients:
            if name.is_language_code:
                recipient_parts.append(Part("", name.source, []))
            else:
                recipient_parts += self.training("recipient", name, config.recipient_words)
        self.training_parts = donor_parts + recipient_parts
        self.learnt_types = self.types(self.training_parts)
        codes = list(dict.fromkeys(part.lang for part in self.training_parts))
        texts = self.unlabelled(config.unlabelled if "unlabelled" in read else [], codes, config.unlabelled_words)
        for stray in (part for part in texts if part.lang not in codes):
            if stray.lang == UNKNOWN_LANGUAGE:
                raise UserError(f"name the language of {stray.corpus} after a colon, as in {stray.corpus}:uk.")
            self.remark(f"{stray.name} is not read, since no donor or recipient is in its language.")
        self.taggers = by_language(config.taggers, "--taggers")
        if self.taggers and not config.parallel:
            raise UserError("--taggers label one side of parallel text. Name that text with --parallel.")
        for lang, tagger in self.taggers.items():
            self.described.append(inherited_data(tagger)[-1] | {"role": "source tagger", "lang": lang})
        self.donors = _by_language(donor_parts, texts)
        self.recipients = _by_language(recipient_parts, texts)
        self.labelled_languages = [language.code for language in self.donors + self.recipients if language.labelled]
        self.labelled_languages += self.parent.languages if self.parent else []
        self.parallel = self._parallel() if config.parallel and "parallel" in read else []
        self.require_development()
        translated = {text.target: text.some_target_text for text in self.parallel}
        self.settle_encoder(
            {
                language.code: [row.tokens for row in language.text] + translated.get(language.code, [])
                for language in self.recipients or self.donors
            }
        )

    @property
    def taught(self) -> list[Language]:
        """The recipients that are trained on."""
        return [language for language in self.recipients if language.labelled and self.config.recipient_epochs != 0]

    @property
    def with_text(self) -> list[Language]:
        """The recipients that have unlabelled text."""
        return [language for language in self.recipients if language.unlabelled]

    def folds(self) -> Iterator[Self]:
        """For each fold of cross-validation, this run as it would be with that fold as plain development data."""
        scored = [*self.development, *self.tests]
        for number in range(max(len(part.folds) for part in scored)):
            held = set().union(*(part.folds[number] for part in scored if number < len(part.folds)))
            fold = copy(self)
            fold.recipients = [replace(item, labelled=without(item.labelled, held)) for item in self.recipients]
            fold.development = [view for part in self.development if (view := part.fold(number)).sentences]
            fold.remarks, fold.described = self.remarks[:], []
            yield fold

    def divided(self, name: CorpusName) -> Corpus:
        if not self._is_small(name):
            return super().divided(name)
        splits = self.open(name).splits
        return replace(self.open(name), splits={"train": splits[WHOLE]} if WHOLE in splits else splits)

    def _is_small(self, name: CorpusName) -> bool:
        """Whether it is a recipient with too few labels to give up any, and no development split of its own."""
        if name.split or name not in self._labelled or name in expand([*self.config.development, *self.config.tests]):
            return False
        if 0 in (self.config.recipient_words, self.config.recipient_epochs):
            return False
        splits = self.open(name).splits
        return "validation" not in splits and 0 < len(splits.get("train", splits.get(WHOLE, []))) < _FEW_SENTENCES

    def _tests(self, fallbacks: Sequence[Sequence[CorpusName]]) -> list[Part]:
        """A score in the donors' language would pass for that of a recipient that is cross-validated instead."""
        is_named = self.config.tests or not any(map(self._is_small, self._labelled))
        return super()._tests(fallbacks if is_named else fallbacks[:1])

    def _parallel(self) -> list[Parallel]:
        """For each recipient that the text has, with its nearest labelled languages as the sources."""
        texts, most = [], self.config.source_count
        if UNKNOWN_LANGUAGE in [language.code for language in self.donors + self.recipients]:
            raise UserError("--parallel needs the language of each corpus after a colon, as in labels.conll:uk.")
        for target in (language.code for language in self.recipients):
            if names := names_with_language(self.config.parallel, target, self.config.encoding):
                others = [lang for lang in dict.fromkeys([*self.taggers, *self.labelled_languages]) if lang != target]
                if not others:
                    raise UserError(f"--parallel needs labels in a language other than {target}. Add --donors.")
                sources = by_kinship(target, others)
                is_fetched = any(name.startswith("opus:") for name in names)  # a download for each source
                text = open_parallel(self, self.config, names, target, sources[:most] if is_fetched else sources)
                texts.append(replace(text, words=text.words.select([target, *text.sources[:most]])))
        if not texts:
            raise UserError("--parallel has no text in a language of --recipients. Check its paths and languages.")
        return texts

    def _development(self, fallbacks: Sequence[Sequence[CorpusName]]) -> list[Part]:
        if self.config.development:
            parts = super()._development(fallbacks)
            languages = list(dict.fromkeys(part.lang for part in parts))
            remarks = [
                f"{lang} has no development labels, so choices for it are made on {', '.join(languages)}."
                for lang in self._recipient_languages()
                if lang not in languages and UNKNOWN_LANGUAGE not in languages
            ]
        else:
            recipients, donors = fallbacks
            # With no donor to stand in, even labels that were asked for whole have to judge the model.
            whole = [name for name in recipients if self._is_small(name) or (name.split and not donors)]
            folded = [part for name in whole for part in self._cross_validated(name) if count_entities(part.sentences)]
            own = super()._development([recipients]) + folded
            theirs = super()._development([[name for name in donors if name not in recipients]])
            if count_entities(sentences_of(theirs)) < FEWEST_ENTITIES:
                theirs += [part for name in donors if name.split for part in self._lent(name)]
            parts, remarks = stand_ins(self._recipient_languages(), own, theirs)
            judged = {part.lang for part in parts if any(part is other for other in own)}
            self._folded_tests = distinctly_named([part for part in folded if part.lang not in judged])
            self.stands_in = any(lang not in judged for lang in self._recipient_languages(labelled_only=True))
        for remark in remarks:
            self.remark(remark)
        return distinctly_named(parts)

    def _cross_validated(self, name: CorpusName) -> Iterator[Part]:
        for part in self.trainable(name, self.held_out):
            yield cross_validated(self._unlearnt(part.sampled(self.config.recipient_words, self.config.seed)))

    def _lent(self, name: CorpusName) -> list[Part]:
        """A tenth of a donor that was asked for whole, since nothing else could choose a model."""
        corpus = self.divided(name)
        return [part for part in parts_of(corpus, a_tenth(corpus.split())) if count_entities(part.sentences)]

    def _recipient_languages(self, *, labelled_only: bool = False) -> Iterator[str]:
        for name in self._labelled if labelled_only else expand(self.config.recipients):
            if name.is_language_code:
                yield name.source
            else:
                yield from dict.fromkeys(row.lang for rows in self.open(name).splits.values() for row in rows)


def _by_language(labelled: list[Part], unlabelled: list[Part]) -> list[Language]:
    def gather(parts: list[Part], code: str) -> list[Sentence]:
        return sentences_of(part for part in parts if part.lang == code)

    codes = dict.fromkeys(part.lang for part in labelled)
    return [Language(code, gather(labelled, code), gather(unlabelled, code)) for code in codes]
