"""The data of the run that sets a supervised bi-LSTM beside the encoder."""

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.parts import sentences_of
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig


class GoldData(RunData):
    config: BiLstmBaselineConfig

    def __init__(self, config: BiLstmBaselineConfig) -> None:
        if not (names := expand(config.corpora)):
            raise UserError("there is nothing to learn from. Name a labelled corpus with --corpora.")
        super().__init__(config, [names])
        control = [part for name in names for part in self.training("control training", name, config.control_words)]
        bilstm = [part for name in names for part in self.training("bilstm training", name, config.training_words)]
        self.learnt_types = self.types(control + bilstm)
        self.for_control, self.for_bilstm = sentences_of(control), sentences_of(bilstm)
        unlabelled = self.unlabelled(config.unlabelled, list(dict.fromkeys(part.lang for part in bilstm)))
        self.text = [sentence.tokens for sentence in sentences_of(bilstm + unlabelled)]
