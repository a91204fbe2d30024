"""Linear layers that, while nothing is trained, keep their weights in the layout that oneDNN multiplies fastest.

Torch would cast and rearrange them for every batch, and in float32 it calls MKL, which leaves AVX-512 unused on AMD.
"""

import torch
from torch import Tensor

_USUAL_ROWS = 1024


class QuickLinear(torch.nn.Linear):
    _laid_out: tuple[object, Tensor] | None = None

    def __init__(self, plain: torch.nn.Linear) -> None:
        super().__init__(plain.in_features, plain.out_features, device="meta")
        self.weight, self.bias = plain.weight, plain.bias

    def forward(self, values: Tensor) -> Tensor:
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else self.weight.dtype
        if torch.is_grad_enabled() or values.device.type != "cpu" or dtype == torch.float16:
            self._laid_out = None
            return super().forward(values)
        state = dtype, self.weight.data_ptr(), self.weight._version
        if self._laid_out is None or self._laid_out[0] != state:
            self._laid_out = state, torch.ops.mkldnn._reorder_linear_weight(self.weight.to(dtype), _USUAL_ROWS)
        bias = None if self.bias is None else self.bias.to(dtype)
        return torch.ops.mkldnn._linear_pointwise(values.to(dtype), self._laid_out[1], bias, "none", [], "")

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_laid_out": None}  # oneDNN's layout cannot be pickled


def pays_here() -> bool:
    """The operators are private to torch: where they are missing, the plain layer stays."""
    has_them = all(hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise"))
    return has_them and torch.backends.cpu.get_cpu_capability() == "AVX512"
