"""Cutting a multilingual vocabulary down to some languages. Two thirds of XLM-R's weights are its embeddings."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from xlmr_transfer.encoding.pieces import PieceSplitter, Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.pretrained import load_tokenizer

MOST_PIECES = 120_000
_WORD_START = "▁"
_LEAST_LETTER_SHARE = 1e-4  # below it, a letter is a quotation from another script


def pieces_to_keep(tokenizer: Any, text: Sequence[Words], most: int = MOST_PIECES) -> list[int]:
    """Those of the text; every single character, so that any script is read; then the likeliest in its letters."""
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise UserError("only a unigram vocabulary, such as XLM-R's, can be cut. Leave out --languages.")
    letters = Counter(letter for words in text for word in words for letter in word.lower())
    alphabet = {letter for letter, count in letters.items() if count >= _LEAST_LETTER_SHARE * letters.total()}
    spellings = [piece.removeprefix(_WORD_START) for piece, _ in model["vocab"]]
    kept = {row for sentence in PieceSplitter.of(tokenizer).split(text) for word in sentence for row in word}
    kept |= {row for row, (piece, _) in enumerate(model["vocab"]) if len(piece) == 1}
    kept |= set(tokenizer.get_added_vocab().values())
    for row in sorted(range(len(spellings)), key=lambda row: -model["vocab"][row][1]):
        if len(kept) < most and all(sign in alphabet or not sign.isalpha() for sign in spellings[row].lower()):
            kept.add(row)
    return sorted(kept)


def trim(model: Any, tokenizer: Any, rows: Sequence[int]) -> Any:
    """Keep only these rows of the model's embeddings, and return the tokenizer that goes with them."""
    if any(rows[row] != row for row in range(model.config.pad_token_id + 1)):  # positions count on from the padding id
        raise UserError("this vocabulary cannot be cut, since its padding piece would move. Leave out --languages.")
    embeddings = model.get_input_embeddings()
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings.weight[rows]))
    model.config.vocab_size = len(rows)
    with TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        content = read_json(path := Path(folder, "tokenizer.json"))
        content["model"]["vocab"] = [content["model"]["vocab"][row] for row in rows if row < tokenizer.vocab_size]
        for token in content["added_tokens"]:
            token["id"] = rows.index(token["id"])
        write_json(path, content)
        return load_tokenizer(folder)
