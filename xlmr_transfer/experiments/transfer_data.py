"""The donors, recipients, and unlabelled and parallel text of a transfer run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.texts import offers_language
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.parallel_text import Parallel, open_parallel
from xlmr_transfer.experiments.projection_settings import ProjectionConfig
from xlmr_transfer.experiments.settings import TransferConfig
from xlmr_transfer.text.kinship import kinship, nearest_languages

# With fewer in a language's development data, one entity moves its F1 by more than methods differ.
_FEWEST_ENTITIES = 50


@dataclass(frozen=True)
class Language:
    code: str
    labelled: list[Sentence]
    unlabelled: list[Sentence]

    @property
    def text(self) -> list[Sentence]:
        return self.labelled + self.unlabelled


class TransferData(RunData):
    config: TransferConfig

    def __init__(self, config: TransferConfig) -> None:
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
        texts = self.unlabelled(config.unlabelled, codes)
        self.donors = _by_language(donor_parts, texts)
        self.recipients = _by_language(recipient_parts, texts)
        self.labelled_languages = [language.code for language in self.donors + self.recipients if language.labelled]
        shared = ("parallel_sentences", "aligner_model", "precision", "encoding", "seed")
        self.projection = ProjectionConfig(**{name: getattr(config, name) for name in shared})
        self.parallel = self._parallel() if config.parallel and "projection" in config.methods else []
        if (config.unlabelled or config.lexicons) and set(config.methods) <= {"joint", "projection"}:
            self.remark(
                "Only embedding surgery reads --unlabelled and --lexicons. To try it, add guarded to --methods."
            )

    def _parallel(self) -> list[Parallel]:
        """For each recipient that the text has, with its nearest labelled languages as the sources."""
        names, texts = self.config.parallel, []
        for target in (language.code for language in self.recipients if offers_language(names, language.code)):
            sources = sorted(dict.fromkeys(self.labelled_languages), key=lambda lang: -kinship(target, lang))
            text = open_parallel(self, self.projection, names, target, sources)
            texts.append(
                replace(text, words=text.words.select([target, *text.sources[: self.projection.source_count]]))
            )
        if not texts:
            raise UserError("--parallel has no text in a language of --recipients. Check its paths and languages.")
        return texts

    def _development(self, fallbacks: Sequence[Sequence[CorpusName]]) -> list[Part]:
        """Unless the user names it: for each recipient, that of the nearest language that has enough."""
        offered = super()._development([[name for group in fallbacks for name in group]])
        entities: Counter[str] = Counter()
        for part in offered:
            entities[part.lang] += sum(len(sentence.spans) for sentence in part.sentences)
        enough = [lang for lang, count in entities.items() if count >= _FEWEST_ENTITIES] or list(entities)
        wanted = set()
        for lang in self._recipient_languages():
            wanted.update(nearest := nearest_languages(lang, enough))
            if nearest and lang not in nearest:
                self.remark(
                    f"{lang} has {'too few' if lang in entities else 'no'} development labels, "
                    f"so choices for it are made on the nearest with enough: {', '.join(nearest)}."
                )
        return [part for part in offered if part.lang in wanted or self.config.development or not wanted]

    def _recipient_languages(self) -> Iterator[str]:
        for name in expand(self.config.recipients):
            if name.is_language_code:
                yield name.source
            else:
                yield from dict.fromkeys(row.lang for rows in self.open(name).splits.values() for row in rows)


def _by_language(labelled: list[Part], unlabelled: list[Part]) -> list[Language]:
    def gather(parts: list[Part], code: str) -> list[Sentence]:
        return [sentence for part in parts if part.lang == code for sentence in part.sentences]

    codes = dict.fromkeys(part.lang for part in labelled)
    return [Language(code, gather(labelled, code), gather(unlabelled, code)) for code in codes]
