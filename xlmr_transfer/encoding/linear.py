"""Linear layers that are quick on a CPU.

In training they pass back only the gradients that matter. In reading they keep their weights in the layout that oneDNN
multiplies fastest: torch would rearrange them for every batch, and its MKL leaves AVX-512 unused on AMD.
"""

from functools import cache

import torch
from torch import Tensor

from xlmr_transfer.encoding.sparse_gradients import SparseLinear

_USUAL_ROWS = 1024
_NARROWEST_SPARSE = 128  # in a narrower layer, choosing rows costs more than multiplying them


class QuickLinear(torch.nn.Linear):
    _laid_out: tuple[object, Tensor] | None = None

    def __init__(self, plain: torch.nn.Linear) -> None:
        super().__init__(plain.in_features, plain.out_features, device="meta")
        self.weight, self.bias = plain.weight, plain.bias

    def forward(self, values: Tensor) -> Tensor:
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else self.weight.dtype
        on_cpu = values.device.type == "cpu" and dtype != torch.float16
        if torch.is_grad_enabled() or not (on_cpu and lays_out_weights()):
            self._laid_out = None
            if on_cpu and self.training and min(self.weight.shape) >= _NARROWEST_SPARSE:
                return SparseLinear.apply(values.to(dtype), self.weight.to(dtype), self.bias.to(dtype))
            return super().forward(values)
        state = dtype, self.weight.data_ptr(), self.weight._version
        if self._laid_out is None or self._laid_out[0] != state:
            self._laid_out = state, torch.ops.mkldnn._reorder_linear_weight(self.weight.to(dtype), _USUAL_ROWS)
        return torch.ops.mkldnn._linear_pointwise(
            values.to(dtype), self._laid_out[1], self.bias.to(dtype), "none", [], ""
        )

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_laid_out": None}  # oneDNN's layout cannot be pickled


@cache
def lays_out_weights() -> bool:
    """The operators are private to torch: where they are missing, the plain product stays."""
    has_them = all(hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise"))
    return has_them and torch.backends.cpu.get_cpu_capability() == "AVX512"
