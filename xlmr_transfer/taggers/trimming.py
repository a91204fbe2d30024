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
from xlmr_transfer.taggers.encoder import EncoderNetwork

MOST_PIECES = 120_000
_LEAST_LETTER_SHARE = 1e-4  # below it, a letter is a quotation from another script


def trimmed(network: EncoderNetwork, text: Sequence[Words], most: int = MOST_PIECES) -> EncoderNetwork:
    """Its model, with only the embeddings that the languages of this text need."""
    model, rows = network.model, pieces_to_keep(network.tokenizer, text, most)
    tokenizer = _cut_tokenizer(network.tokenizer, rows)
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(model.get_input_embeddings().weight[rows]))
    model.config.vocab_size = len(rows)
    return EncoderNetwork(model, tokenizer)


def pieces_to_keep(tokenizer: Any, text: Sequence[Words], most: int = MOST_PIECES) -> list[int]:
    """Those of the text; every single character, so that any script is read; then the likeliest in its letters."""
    splitter, spellings = PieceSplitter.of(tokenizer), _likeliest_first(tokenizer)
    words = Counter(word for sentence in text for word in sentence)
    letters = Counter(letter for word in words.elements() for letter in word.lower())
    alphabet = {letter for letter, count in letters.items() if count >= _LEAST_LETTER_SHARE * letters.total()}
    kept = {row for pieces in splitter.split_each(list(words)) for row in pieces}
    kept |= {row for row, spelling in spellings.items() if len(spelling) == 1}
    kept |= set(tokenizer.get_added_vocab().values())
    # These may not move: the configuration names them, and positions count on from the padding piece.
    kept |= set(range(max(*splitter.prefix, *splitter.suffix, splitter.unknown, tokenizer.pad_token_id) + 1))
    for row, spelling in spellings.items():
        if len(kept) < most and all(sign in alphabet or not sign.isalpha() for sign in spelling.lower()):
            kept.add(row)
    return sorted(kept)


def _likeliest_first(tokenizer: Any) -> dict[int, str]:
    """How each row's piece is spelt."""
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    if model["type"] == "Unigram":
        return {row: piece for row, (piece, _) in sorted(enumerate(model["vocab"]), key=lambda item: -item[1][1])}
    if model["type"] == "WordPiece":
        mark = model["continuing_subword_prefix"]
        return dict(sorted((row, piece.removeprefix(mark)) for piece, row in model["vocab"].items()))
    raise UserError(f"a {model['type']} vocabulary cannot be cut; only a unigram or WordPiece one, such as XLM-R's.")


def _cut_tokenizer(tokenizer: Any, rows: Sequence[int]) -> Any:
    moved = {row: new for new, row in enumerate(rows)}
    with TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        content = read_json(path := Path(folder, "tokenizer.json"))
        if isinstance(pieces := content["model"]["vocab"], list):
            content["model"]["vocab"] = [pieces[row] for row in rows if row < len(pieces)]
        else:
            content["model"]["vocab"] = {piece: moved[row] for piece, row in pieces.items() if row in moved}
        for token in content["added_tokens"]:
            token["id"] = moved[token["id"]]
        write_json(path, content)
        return load_tokenizer(folder)
