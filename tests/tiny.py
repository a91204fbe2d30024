"""Tiny models, built in memory, with XLM-R's architecture and kind of tokenizer."""

import math
from collections import Counter

import torch
from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

from xlmr_transfer.corpora.readers.starter import read_starter

LANGUAGES = ("pl", "ru", "cs", "be", "en")


def tiny_tokenizer():
    """The starter corpus's letters, and the beginnings of its words."""
    words = [word for lang in LANGUAGES for row in read_starter(lang)["train"] for word in row.tokens]
    counts = Counter("▁" + "".join(words)) + Counter(f"▁{word[:4]}" for word in words)
    specials = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    pieces = [(piece, math.log(count / counts.total())) for piece, count in sorted(counts.items())]
    return XLMRobertaTokenizer(vocab=[*specials, *pieces, ("<mask>", 0.0)])


def save_tiny_encoder(folder, dropout=0.1):
    tokenizer = tiny_tokenizer()
    config = XLMRobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=130,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    torch.manual_seed(0)
    XLMRobertaModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def tiny_settings(encoder, output_dir, **changes):
    """The fields of a `TransferConfig` under which the tiny encoder learns its donor's names in a second."""
    return {
        "donors": ["starter:pl"],
        "recipients": ["starter:ru", "be"],
        "unlabelled": ["starter:be"],
        "methods": ["wechsel"],
        "model": encoder,
        "vectors": encoder,
        "output_dir": str(output_dir),
        "learning_rate": 5e-3,
        "head_learning_rate": 5e-3,
        "train_embeddings": True,
        "donor_epochs": 6,
        "precision": "float32",
    } | changes
