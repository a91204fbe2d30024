"""WECHSEL with the donor's vectors dealt out anew: the same pieces get the same weights, on other rows."""

from typing import Any

import numpy as np

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import in_turn
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.surgeon import Surgeon
from xlmr_transfer.surgery.wechsel import wechsel_edits


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    def edits(donor: Any, vectors: np.ndarray, *recipient: Any, **options: Any) -> Any:
        return wechsel_edits(donor, np.random.default_rng(0).permutation(vectors), *recipient, **options)

    return in_turn.plan(bench, arm, bench.once(Surgeon).by_neighbours(arm, edits, k=bench.data.config.neighbours))
