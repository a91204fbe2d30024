"""Guarded surgery. The edits come after all training, so that trying a strength costs no more than scoring it."""

from functools import reduce

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.comparison.selection import Chosen, Judge
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import in_turn
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.surgeon import Surgeon
from xlmr_transfer.experiments.settings.run import CONTROL
from xlmr_transfer.surgery.guarded import STRENGTHS, guarded_edits


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    data, candidates = bench.data, {"no edit": in_turn.plan(bench, CONTROL)}
    for strength in STRENGTHS:
        edit = bench.once(Surgeon).by_neighbours(arm, guarded_edits, k=data.config.neighbours, strength=strength)
        candidates[f"strength {strength}"] = reduce(edit, data.recipients, candidates["no edit"])
    return Chosen("guarded surgery", candidates, Judge(data.development, data.learnt_types, data.config.score_as_io))
