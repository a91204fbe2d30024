"""The donors, recipients and unlabelled text of a transfer run."""

from dataclasses import dataclass

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.settings import TransferConfig


@dataclass(frozen=True)
class Language:
    code: str
    labelled: list[Sentence]
    unlabelled: list[Sentence]

    @property
    def text(self) -> list[Sentence]:
        return self.labelled + self.unlabelled


class TransferData(RunData):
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


def _by_language(labelled: list[Part], unlabelled: list[Part]) -> list[Language]:
    def gather(parts: list[Part], code: str) -> list[Sentence]:
        return [sentence for part in parts if part.lang == code for sentence in part.sentences]

    codes = dict.fromkeys(part.lang for part in labelled)
    return [Language(code, gather(labelled, code), gather(unlabelled, code)) for code in codes]
