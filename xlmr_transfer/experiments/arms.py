"""The arms of a transfer run: one donor model, taken through the recipients in different ways."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import digest
from xlmr_transfer.experiments.models import Edited, Model, Pretrained, Trained
from xlmr_transfer.experiments.settings import CONTROL, TransferConfig
from xlmr_transfer.experiments.stages import Stages
from xlmr_transfer.experiments.transfer_data import Language, TransferData
from xlmr_transfer.hub.pretrained import load_tokenizer, revision
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import Vocabulary
from xlmr_transfer.surgery.wechsel import wechsel_edits
from xlmr_transfer.text.spans import label_names

Surgery = Callable[[Model, Language], Model]


class Wechsel:
    """M2 as a step of a chain. Nothing is loaded until an edit is missing from the cache."""

    def __init__(self, config: TransferConfig, data: TransferData) -> None:
        self.config = config
        self.donor_text = [sentence for donor in data.donors for sentence in donor.text]
        self.identity = [revision(config.vectors), config.neighbours, config.temperature, digest(self.donor_text)]

    def __call__(self, model: Model, recipient: Language) -> Model:
        def choose(already_set: set[int]) -> list[Edit]:
            return wechsel_edits(
                *self._donor_space,
                *self._space(recipient),
                already_set=already_set,
                k=self.config.neighbours,
                temperature=self.config.temperature,
            )

        identity = ["wechsel", *self.identity, recipient.code, digest(recipient.text)]
        return Edited(model, f"wechsel: editing {recipient.code}", identity, choose) if recipient.text else model

    @cached_property
    def _tools(self) -> tuple[PieceSplitter, SentenceEncoder]:
        return PieceSplitter(load_tokenizer(self.config.model)), SentenceEncoder(self.config.vectors)

    @cached_property
    def _donor_space(self) -> tuple[Vocabulary, np.ndarray]:
        return self._space(Language("donor", [], self.donor_text))

    def _space(self, language: Language) -> tuple[Vocabulary, np.ndarray]:
        splitter, encoder = self._tools
        vocabulary = Vocabulary.of(language.code, (sentence.tokens for sentence in language.text), splitter)
        vectors = encoder.piece_vectors(vocabulary.pieces, vocabulary.spellings)
        # Centred, since the mean mostly says which language this is.
        return vocabulary, vectors - vectors.sum(axis=0) / max(1, len(vectors))


_METHODS: dict[str, Callable[[TransferConfig, TransferData], Surgery]] = {"wechsel": Wechsel}


def transfer_arms(config: TransferConfig, data: TransferData, stages: Stages) -> dict[str, Model]:
    if unknown := [method for method in config.methods if method not in _METHODS]:
        raise UserError(f"there is no method {unknown[0]}. Give --methods some of {', '.join(_METHODS)}.")
    start = Pretrained(stages, config.model, label_names(data.learnt_types), config.seed, config.precision)
    labelled = [sentence for donor in data.donors for sentence in donor.labelled]
    donor = Trained(start, "donor", labelled, config.training(config.donor_epochs))

    def chain(arm: str, surgery: Surgery) -> Model:
        model: Model = donor
        for recipient in data.recipients:
            model = surgery(model, recipient)
            if recipient.labelled and config.recipient_epochs:
                settings = config.training(config.recipient_epochs, config.recipient_rate_share)
                model = Trained(model, f"{arm}: {recipient.code}", recipient.labelled, settings)
        return model

    methods = {method: chain(method, _METHODS[method](config, data)) for method in config.methods}
    return {CONTROL: chain(CONTROL, lambda model, _: model)} | methods
