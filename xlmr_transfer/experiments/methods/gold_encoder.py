"""The encoder on gold labels: the control of the supervised bi-LSTM."""

from xlmr_transfer.experiments.chain.plans import Plan, Pretrained, Trained
from xlmr_transfer.experiments.data.gold import GoldData
from xlmr_transfer.experiments.methods.shared.bench import Bench


def plan(bench: Bench[GoldData], arm: str) -> Plan:
    data, config = bench.data, bench.data.config
    start = Pretrained(bench.stages, config, data.learnt_types)
    return Trained(start, arm, data.for_control, config.training(config.control_epochs))
