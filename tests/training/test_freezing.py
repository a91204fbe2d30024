import pytest
from transformers import XLMRobertaConfig, XLMRobertaForTokenClassification

from tests.lookup import lookup_tokenizer
from xlmr_transfer import TransferConfig
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.training.freezing import start_learning


@pytest.mark.parametrize(
    ("flags", "layers", "embeddings"),
    [
        ({}, [2, 3], []),
        ({"frozen_layers": 0}, [0, 1, 2, 3], ["LayerNorm", "position_embeddings", "token_type_embeddings"]),
        ({"frozen_layers": 9}, [], []),
        (
            {"train_embeddings": True},
            [0, 1, 2, 3],
            ["LayerNorm", "position_embeddings", "token_type_embeddings", "word_embeddings"],
        ),
    ],
)
def test_what_learns(flags, layers, embeddings):
    config = XLMRobertaConfig(vocab_size=9, hidden_size=4, num_hidden_layers=4, num_attention_heads=1)
    network = EncoderNetwork(XLMRobertaForTokenClassification(config), lookup_tokenizer())
    start_learning(network, TransferConfig(**flags).training(1))
    names = [name.split(".") for name, weight in network.model.named_parameters() if weight.requires_grad]
    assert sorted({int(name[3]) for name in names if "layer" in name}) == layers
    assert sorted({name[2] for name in names if "embeddings" in name}) == embeddings
    assert [at for at, layer in enumerate(network.model.roberta.encoder.layer) if layer.training] == layers
    assert ["classifier", "weight"] in names
