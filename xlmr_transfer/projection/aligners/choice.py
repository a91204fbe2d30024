"""An aligner by name. Only the neural one imports torch, and only the others numba."""

from typing import TYPE_CHECKING, Literal, get_args

from xlmr_transfer.errors import UserError
from xlmr_transfer.settings import Precision

if TYPE_CHECKING:
    from xlmr_transfer.projection.aligners.links import Aligner

Method = Literal["ibm1", "ibm2", "neural"]
DEFAULT_MODEL = "sentence-transformers/LaBSE"


def make_aligner(method: Method, *, model: str = DEFAULT_MODEL, precision: Precision = "auto") -> "Aligner":
    """`model` and `precision` are the neural aligner's."""
    if method not in get_args(Method):
        raise UserError(f"there is no aligner {method}. Choose from {', '.join(get_args(Method))}.")
    if method == "neural":
        from xlmr_transfer.projection.aligners.neural import NeuralAligner

        return NeuralAligner(model, precision=precision)
    from xlmr_transfer.projection.aligners.ibm import DIAGONAL_TENSION, IbmAligner

    return IbmAligner(tension=DIAGONAL_TENSION if method == "ibm2" else 0.0)
