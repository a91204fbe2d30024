"""Nearest neighbours by cosine, a block at a time, so that memory does not grow with the queries."""

import numpy as np
import torch
from torch.nn.functional import normalize

_BLOCK_CELLS = 2**24


def nearest(queries: np.ndarray, candidates: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the cosines and the indices of its `k` nearest candidates, the nearest first."""
    targets = normalize(torch.tensor(candidates, dtype=torch.float32)).T
    blocks = torch.tensor(queries, dtype=torch.float32).split(max(1, _BLOCK_CELLS // max(1, len(candidates))))
    found = [(normalize(block) @ targets).topk(min(k, len(candidates))) for block in blocks]
    return torch.cat([top.values for top in found]).numpy(), torch.cat([top.indices for top in found]).numpy()
