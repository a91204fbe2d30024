"""The donors, recipients, and unlabelled and parallel text of a transfer run."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.parts import Part, distinctly_named, sentences_of
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence
from xlmr_transfer.corpora.texts import names_with_language
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.development import stand_ins
from xlmr_transfer.experiments.data.parallel_text import Parallel, open_parallel
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.transfer import TransferConfig
from xlmr_transfer.text.kinship import by_kinship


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
        if not donors:
            raise UserError("there is nothing to learn from. Name a labelled corpus with --donors.")
        labelled = [name for name in recipients if not name.is_language_code]
        super().__init__(config, [labelled, donors])
        donor_parts = [part for name in donors for part in self.training("donor", name, config.donor_words)]
        recipient_parts = []
        for name in recipients:
            if name.is_language_code:
                recipient_parts.append(Part("", name.source, []))
            else:
                recipient_parts += self.training("recipient", name, config.recipient_words)
        self.learnt_types = self.types(donor_parts + recipient_parts)
        codes = list(dict.fromkeys(part.lang for part in donor_parts + recipient_parts))
        texts = self.unlabelled(config.unlabelled if "unlabelled" in read else [], codes)
        self.donors = _by_language(donor_parts, texts)
        self.recipients = _by_language(recipient_parts, texts)
        self.labelled_languages = [language.code for language in self.donors + self.recipients if language.labelled]
        self.taught = [language for language in self.recipients if language.labelled and config.recipient_epochs]
        self.recipient_labels = [language.labelled for language in self.recipients]
        self.parallel = self._parallel() if config.parallel and "parallel" in read else []
        self.require_development()

    def _parallel(self) -> list[Parallel]:
        """For each recipient that the text has, with its nearest labelled languages as the sources."""
        texts, most = [], self.config.source_count
        if UNKNOWN_LANGUAGE in [language.code for language in self.donors + self.recipients]:
            raise UserError("--parallel needs the language of each corpus after a colon, as in labels.conll:uk.")
        for target in (language.code for language in self.recipients):
            if names := names_with_language(self.config.parallel, target, self.config.encoding):
                others = [lang for lang in dict.fromkeys(self.labelled_languages) if lang != target]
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
            own = super()._development([recipients])
            theirs = super()._development([[name for name in donors if name not in recipients]])
            parts, remarks = stand_ins(self._recipient_languages(), own, theirs)
        for remark in remarks:
            self.remark(remark)
        return distinctly_named(parts)

    def _recipient_languages(self) -> Iterator[str]:
        for name in expand(self.config.recipients):
            if name.is_language_code:
                yield name.source
            else:
                yield from dict.fromkeys(row.lang for rows in self.open(name).splits.values() for row in rows)


def _by_language(labelled: list[Part], unlabelled: list[Part]) -> list[Language]:
    def gather(parts: list[Part], code: str) -> list[Sentence]:
        return sentences_of(part for part in parts if part.lang == code)

    codes = dict.fromkeys(part.lang for part in labelled)
    return [Language(code, gather(labelled, code), gather(unlabelled, code)) for code in codes]
