"""The model folders that a run hands to the user, each with its card and a note of where it came from."""

import hashlib
from pathlib import Path
from typing import Any

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.files import atomic, read_json, write_json
from xlmr_transfer.hub.model_files import CARD_FILE, EDITS_FILE
from xlmr_transfer.processes import is_main_process, wait_for_everyone
from xlmr_transfer.surgery.edits import save_edits

# Which run and which chain of stages the folder came from, and a digest of the card that the run wrote.
_ORIGIN_FILE = "origin.json"


def origin(folder: Path) -> dict[str, Any]:
    return read_json(folder / _ORIGIN_FILE) if (folder / _ORIGIN_FILE).exists() else {}


def hand_over(model: Plan, folder: Path, run_key: str, card: str) -> None:
    wanted = {"format": 1, "run": run_key, "model": model.key}
    is_there = wanted.items() <= origin(folder).items()
    wait_for_everyone()
    if not is_there:
        network, edits = model.build(), model.edits()
        if is_main_process():
            with atomic(folder, folder=True) as draft:
                network.save(draft)
                if edits:
                    save_edits(edits, draft / EDITS_FILE)
                write_json(draft / _ORIGIN_FILE, wanted)
                _refresh_card(draft, card)
    elif is_main_process():
        _refresh_card(folder, card)


def _refresh_card(folder: Path, card: str) -> None:
    """A card that the user has edited stays, until the run has something new to say."""
    noted, digest = origin(folder), hashlib.sha256(card.encode()).hexdigest()[:16]
    if noted.get("card") != digest or not (folder / CARD_FILE).exists():
        with atomic(folder / CARD_FILE) as draft:
            draft.write_text(card, encoding="utf-8")
        write_json(folder / _ORIGIN_FILE, noted | {"card": digest})
