"""The supervised run: the bi-LSTM on gold labels, beside the encoder."""

from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.gold import GoldData
from xlmr_transfer.experiments.methods.table import methods_of
from xlmr_transfer.experiments.runs.conduct import conduct
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig


def bilstm_baseline(config: BiLstmBaselineConfig) -> Run:
    return conduct(GoldData(config), methods_of(config))
