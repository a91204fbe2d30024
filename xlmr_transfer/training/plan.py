"""The seeded plan of global batches. It does not depend on the number of processes."""

from collections.abc import Sequence

import numpy as np

from xlmr_transfer.devices import card_gigabytes
from xlmr_transfer.encoding.windows import fill_batches

_WARM_UP = 0.1
_SMALLEST_BATCH, _LARGEST_BATCH = 384, 4096
_FEWEST_UPDATES = 200  # in an epoch, before a batch may grow


def _largest_batch() -> int:
    """A CPU gains little from a large batch. A card does, as far as its memory goes."""
    return min(max(128 * card_gigabytes(), _SMALLEST_BATCH), _LARGEST_BATCH)


def suited_batch(pieces: int) -> int:
    """For an epoch of this many pieces. A small corpus needs many updates more than it needs speed."""
    return min(max(pieces // _FEWEST_UPDATES, _SMALLEST_BATCH), _largest_batch())


def batch_range() -> int | tuple[int, int]:
    """All that `suited_batch` depends on, but for the corpus."""
    return _SMALLEST_BATCH if _largest_batch() == _SMALLEST_BATCH else (_SMALLEST_BATCH, _largest_batch())


def plan_batches(lengths: Sequence[int], epochs: int, budget: int, seed: int) -> list[list[int]]:
    """The examples of each update. Every epoch has each example once, in an order of its own."""
    orders = (np.random.default_rng([seed, epoch]).permutation(len(lengths)) for epoch in range(epochs))
    return [batch for order in orders for batch in fill_batches(order.tolist(), lengths, budget)]


def rate_factor(step: int, steps: int) -> float:
    """A linear warm-up and decay. A function of the step alone, so there is no scheduler to save or to prepare."""
    warm_up = max(1, round(_WARM_UP * steps))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))


def step_seed(seed: int, step: int, rank: int) -> int:
    """Dropout is seeded anew at each step, so a resumed run draws what an unbroken one would."""
    return int(np.random.SeedSequence([seed, step, rank]).generate_state(1)[0])
