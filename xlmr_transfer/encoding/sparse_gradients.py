"""A linear layer's backward pass over only the pieces that have something to teach.

Most words are plainly no name, so nearly all of a batch's gradient soon lies in a few of its pieces.
"""

from typing import Any

import torch
from torch import Tensor

_NEGLIGIBLE = 0.004  # the share of the squared gradient that may be left out; ten times as much costs F1


def telling_rows(gradient: Tensor) -> Tensor:
    """The fewest rows that hold all but a negligible share of it; all of them, if one is not a number."""
    sizes, rows = torch.linalg.vector_norm(gradient, dim=1, dtype=torch.float32).square().sort()
    return rows[~(sizes.cumsum(0) < _NEGLIGIBLE * sizes.sum())]


class SparseLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(values, weight)
        return torch.nn.functional.linear(values, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        (values, weight), gradient = context.saved_tensors, gradient.flatten(0, -2)
        rows = telling_rows(gradient)
        kept, of_values = gradient.index_select(0, rows), None
        if context.needs_input_grad[0]:
            of_values = values.new_zeros(values.shape)
            of_values.flatten(0, -2).index_copy_(0, rows, kept @ weight)
        return of_values, kept.T @ values.flatten(0, -2).index_select(0, rows), kept.sum(dim=0)
