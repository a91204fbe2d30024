"""A real XLM-R checkpoint whose weights are set by hand: it labels each piece from a table, whatever its context."""

import string

import torch
from transformers import XLMRobertaConfig, XLMRobertaForTokenClassification, XLMRobertaTokenizer

from xlmr_transfer.taggers.encoder import EncoderNetwork

LABELS = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
NAMES = {
    "Anna": "B-PER",
    "Kowalska": "I-PER",
    "Александр": "B-PER",
    "Warszawa": "B-LOC",
    "Kraków": "B-LOC",
    "Кам'янець": "B-LOC",
    "Могилёв": "B-LOC",
}


def lookup_tokenizer():
    """A piece for each name, for `».` and for each character: any other word begins with a bare `▁`."""
    characters = sorted({*"▁«»", *string.ascii_letters, *string.digits, *string.punctuation, *"".join(NAMES)})
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{name}" for name in NAMES), "».", *characters, "<mask>"]
    return XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])


@torch.no_grad()
def lookup_network(labels=LABELS, names=NAMES):
    tokenizer = lookup_tokenizer()
    config = XLMRobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=4,
        max_position_embeddings=68,
        id2label=dict(enumerate(labels)),
    )
    model = XLMRobertaForTokenClassification(config).eval()
    for name, weight in model.named_parameters():
        weight.fill_(name.endswith("LayerNorm.weight"))  # so the layer passes its input on
    for piece, row in tokenizer.get_vocab().items():
        model.get_input_embeddings().weight[row, labels.index(names.get(piece.removeprefix("▁"), "O"))] = 1
    model.classifier.weight.copy_(torch.eye(len(labels), 16))
    return EncoderNetwork(model, tokenizer)
