"""The text that a teacher labels for its student."""

from xlmr_transfer.corpora.parts import sentences_of
from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import fingerprints, sample, without
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.hub.ancestry import Parent

# A twentieth of the text, up to this, is kept from the student, to see how far it agrees with its teacher.
_UNREAD_WORDS = 8000


class DistilData(RunData):
    config: DistilConfig
    parent: Parent

    def __init__(self, config: DistilConfig) -> None:
        if not config.model or not (teacher := Parent.of(config.model, config.map_types)):
            raise UserError(f"{config.model or '--model'} is no trained tagger. Train one with `xlmr-transfer train`.")
        self.parent = teacher
        super().__init__(config, [])
        self.learnt_types = self.types([])
        self.described += teacher.data
        parts = self.unlabelled(config.unlabelled, list(dict.fromkeys(teacher.languages)), config.unlabelled_words)
        if not (text := sentences_of(parts)):
            raise UserError("the student needs text to learn from. Name some with --unlabelled.")
        self.unread = sample(text, min(_UNREAD_WORDS, count_words(text) // 20 + 1), seed=0)
        self.text = without(text, fingerprints(self.unread))
        if not self.text:
            raise UserError("--unlabelled has too little text to learn from. Give it 100,000 words or more.")
