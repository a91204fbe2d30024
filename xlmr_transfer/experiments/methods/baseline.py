"""The embedding paper's baseline: a model of its own for each recipient."""

from xlmr_transfer.experiments.chain.plans import PerLanguage, Plan
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods.donors import donors_alone
from xlmr_transfer.experiments.methods.in_turn import taught
from xlmr_transfer.experiments.methods.shared.bench import Bench


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    data, donors = bench.data, bench.once(donors_alone)
    return PerLanguage(donors, {language.code: taught(bench, donors, arm, language) for language in data.recipients})
