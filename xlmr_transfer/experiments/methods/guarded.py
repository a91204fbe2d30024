"""Guarded surgery. The edits come after all training, so that trying a strength costs no more than scoring it."""

from functools import partial, reduce

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.comparison.selection import Chosen, Judge
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import in_turn
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.surgeon import Surgeon
from xlmr_transfer.experiments.settings.run import CONTROL
from xlmr_transfer.surgery.guarded import STRENGTHS, guarded_edits


def _edited(bench: Bench[TransferData], strength: float) -> Plan:
    edit = bench.once(Surgeon).by_neighbours(
        "guarded", guarded_edits, k=bench.data.config.neighbours, strength=strength
    )
    return reduce(edit, bench.data.recipients, in_turn.plan(bench, CONTROL))


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    data, candidates = bench.data, {"no edit": bench.with_folds(partial(in_turn.plan, arm=CONTROL))}
    for strength in STRENGTHS:
        candidates[f"strength {strength}"] = bench.with_folds(partial(_edited, strength=strength))
    return Chosen("guarded surgery", candidates, Judge(data.development, data.learnt_types, data.config.score_as_io))
