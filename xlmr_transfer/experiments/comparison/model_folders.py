"""The model folders that a run hands to the user, each with its card and a note of where it came from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.ancestry import write_learnt
from xlmr_transfer.hub.model_files import CARD_FILE, EDITS_FILE, ORIGIN_FILE
from xlmr_transfer.ownership import check_ours, is_ours, replacing, updating
from xlmr_transfer.processes import is_main_process, wait_for_everyone
from xlmr_transfer.surgery.edits import save_edits

_FORMAT = 2  # in 1, `card` was a digest of the card's text


def origin(folder: Path) -> dict[str, Any]:
    """The keys of the `run` and the `model` that the folder came from, and of what its `card` tells of."""
    return read_json(folder / ORIGIN_FILE) if (folder / ORIGIN_FILE).exists() else {}


def check_room(folder: Path, run_key: str | None, card_key: str, *, overwrite: bool) -> None:
    """Refuse now what `hand_over` could not do at the end of the run."""
    if run_key is None or origin(folder).get("run") != run_key:
        check_ours(folder)
        if (folder / "config.json").exists() and not overwrite:
            raise UserError(
                f"{folder} holds a model from other settings or data, or from stages that are gone. "
                "Choose another --output-dir, or replace it with --overwrite."
            )
    elif origin(folder).get("card") != card_key:
        check_ours(folder, [CARD_FILE])


def hand_over(model: Plan, calibration: Sequence[float], folder: Path, run_key: str, card: str, card_key: str) -> None:
    wanted = {"run": run_key, "model": model.key}
    is_there = wanted.items() <= origin(folder).items()
    wait_for_everyone()

    def describe(draft: Path) -> None:
        write_json(draft / ORIGIN_FILE, {"format": _FORMAT, **wanted, "card": card_key})
        (draft / CARD_FILE).write_text(card, encoding="utf-8")

    if not is_there:
        network, edits = model.build(), model.edits()
        if is_main_process():
            with replacing(folder) as draft:
                network.calibrate(calibration)
                network.save(draft)
                if edits:
                    save_edits(edits, draft / EDITS_FILE)
                write_learnt(model.learnt(), draft)
                describe(draft)
    elif is_main_process() and (is_ours(folder / CARD_FILE) or not (folder / CARD_FILE).exists()):
        with updating(folder) as draft:
            describe(draft)
