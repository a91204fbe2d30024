"""The methods of a transfer run, by name."""

import re
from collections.abc import Iterable

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings import CONTROL

_DONORS_THEN = "The encoder is fine-tuned on the donors; then, for each recipient in turn,"
_THEN_LABELS = "and training goes on if it has labels."

# What a model's card says of its arm.
_DESCRIPTIONS = {
    CONTROL: "The encoder is fine-tuned on all the donors at once, then in turn on each recipient that has labels.",
    "joint": "The encoder is fine-tuned on the donors, then on all the recipients that have labels at once, balanced "
    "by language and mixed with some of the donors' sentences.",
    "projection": "The encoder is fine-tuned on all the labels, then on those that it projects into the recipients "
    "through parallel text.",
    "baseline": "The donors' model is fine-tuned on each recipient apart, which gives one model for each.",
    "cognates": f"{_DONORS_THEN} the embeddings of its one-piece words become those of their donor cognates (M1), "
    f"{_THEN_LABELS}",
    "wechsel": f"{_DONORS_THEN} iterative WECHSEL (M2) sets the embeddings of its pieces to weighted sums of those of "
    f"their nearest donor pieces, {_THEN_LABELS}",
    "guarded": "The control's embeddings of each recipient's pieces move part of the way to those of near donor pieces "
    "of the same case and word position. Development data chooses how far, and may choose not at all.",
    "random": f"{_DONORS_THEN} the embeddings of its pieces become weighted sums of those of random donor pieces, "
    f"{_THEN_LABELS} This is a second control.",
}


def parse_method(method: str) -> tuple[str, int | None]:
    """Its kind, and the k of a name such as `wechsel-k3`."""
    if match := re.fullmatch(r"wechsel-k([1-9]\d*)", method):
        return "wechsel", int(match[1])
    if method == CONTROL or method not in _DESCRIPTIONS:
        kinds = ", ".join(kind for kind in _DESCRIPTIONS if kind not in (CONTROL, "baseline"))
        raise UserError(f"there is no method {method}. Give --methods some of {kinds}.")
    return method, None


def describe(methods: Iterable[str]) -> dict[str, str]:
    return {CONTROL: _DESCRIPTIONS[CONTROL]} | {method: _DESCRIPTIONS[parse_method(method)[0]] for method in methods}
