"""What surgery did to the pieces of a word."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.hub.model_files import EDITS_FILE
from xlmr_transfer.hub.pretrained import load_tokenizer
from xlmr_transfer.surgery.edits import load_edits

logger = logging.getLogger(__name__)


def inspect_words(model: str, words: Sequence[str]) -> list[dict[str, Any]]:
    """For each piece of each word, its row of the model's table of edits. One that was left alone has no sources."""
    splitter = PieceSplitter.of(load_tokenizer(model))
    try:
        edits = {edit.row: asdict(edit) for edit in load_edits(Path(cached_file(model, EDITS_FILE)))}
    except OSError:
        logger.warning("%s has no %s. A run's --arm writes the model of a method that lost.", model, EDITS_FILE)
        edits = {}
    unedited: dict[str, Any] = {"lang": None, "source_pieces": [], "source_rows": [], "weights": []}
    return [
        {"word": word, "piece": splitter.tokenizer.id_to_token(row), "row": row} | edits.get(row, unedited)
        for word, rows in zip(words, splitter.split_each(words), strict=True)
        for row in rows
    ]
