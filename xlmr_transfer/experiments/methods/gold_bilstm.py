"""The bi-LSTM on gold labels."""

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.gold import GoldData
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm


def plan(bench: Bench[GoldData], arm: str) -> Plan:
    return bilstm(
        bench.stages, bench.data.config, arm, bench.data.for_bilstm, bench.data.learnt_types, text=bench.data.text
    )
