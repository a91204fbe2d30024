"""Dropout with cheap masks. On a CPU, torch draws one random number at a time, which takes a tenth of an update."""

import numpy as np
import torch
from torch import Tensor


def dropout(values: Tensor, rate: float) -> Tensor:
    """Seeded by torch's generator, like torch's own."""
    if values.device.type != "cpu" or not 0 < rate < 1:
        return torch.nn.functional.dropout(values, rate)
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(-(-values.numel() // 4))
    kept = bits.view(np.uint16)[: values.numel()] >= int(rate * 2**16)
    return values * torch.from_numpy(kept.view(np.uint8)).view(values.shape).to(values.dtype) * (1 / (1 - rate))


class QuickDropout(torch.nn.Dropout):
    def forward(self, values: Tensor) -> Tensor:
        return dropout(values, self.p) if self.training else values
