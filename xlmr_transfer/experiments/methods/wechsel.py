"""Iterative WECHSEL (M2). An arm named as `wechsel-k3` has its own number of neighbours."""

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import in_turn
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.surgeon import Surgeon
from xlmr_transfer.surgery.wechsel import wechsel_edits


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    k = int(arm.partition("-k")[2] or bench.data.config.neighbours)
    return in_turn.plan(bench, arm, bench.once(Surgeon).by_neighbours("wechsel", wechsel_edits, k=k))
