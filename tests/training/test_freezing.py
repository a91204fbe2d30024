import pytest
import torch
from transformers import AutoConfig, AutoModelForTokenClassification, XLMRobertaConfig, XLMRobertaForTokenClassification

from tests.lookup import lookup_tokenizer
from tests.ranks import LABELS, SENTENCES
from tests.tiny import tiny_tokenizer
from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.encoding import frozen_states
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.network import label_settings
from xlmr_transfer.training.freezing import frozen_layers, start_learning
from xlmr_transfer.training.loop import train


def four_layers(width):
    config = XLMRobertaConfig(vocab_size=9, hidden_size=width, num_hidden_layers=4, intermediate_size=4)
    return EncoderNetwork(XLMRobertaForTokenClassification(config), lookup_tokenizer())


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
    network = four_layers(768)
    settings = TransferConfig(**flags).training(1)
    start_learning(network, frozen_layers(network, SENTENCES, settings), settings.train_embeddings)
    names = [name.split(".") for name, weight in network.model.named_parameters() if weight.requires_grad]
    assert sorted({int(name[3]) for name in names if "layer" in name}) == layers
    assert sorted({name[2] for name in names if "embeddings" in name}) == embeddings
    assert [at for at, layer in enumerate(network.model.roberta.encoder.layer) if layer.training] == layers
    assert ["classifier", "weight"] in names


@pytest.mark.parametrize(
    ("width", "distinct", "frozen", "rate"),
    [(768, 59, 2, 1e-4), (768, 60, 0, 5e-5), (384, 59, 0, 1e-4), (384, 60, 0, 1e-4)],
)
def test_layers_and_rate_follow_the_width_and_the_text_and_repeats_are_not_more_text(width, distinct, frozen, rate):
    network = four_layers(width)
    sentences, settings = [Sentence([str(n)] * 1000, []) for n in range(distinct)] * 2, TransferConfig().training(1)
    assert frozen_layers(network, sentences, settings) == frozen
    assert settings.peak_rates(frozen, width) == (rate, 5e-4)
    assert TransferConfig(learning_rate=3e-4).training(1, 0.5).peak_rates(frozen, width) == (1.5e-4, 2.5e-4)


@pytest.mark.parametrize("model_type", ["xlm-roberta", "bert"])
def test_frozen_layers_read_each_sentence_once_and_training_is_the_same(model_type, tmp_path, monkeypatch):
    def trained():
        torch.manual_seed(0)
        tokenizer, pieces = tiny_tokenizer(), []
        sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
        config = AutoConfig.for_model(model_type, vocab_size=len(tokenizer), initializer_range=0.5, **sizes)
        config.update(label_settings(LABELS))
        network = EncoderNetwork(AutoModelForTokenClassification.from_config(config), tokenizer)
        lowest = network.model.base_model.encoder.layer[0]
        lowest.register_forward_pre_hook(lambda _, inputs: pieces.append(inputs[0].shape[1]))
        losses = train(network, SENTENCES, TransferConfig(frozen_layers=1).training(4), tmp_path / "checkpoint")
        return losses, sum(pieces), network.probabilities([[9, 8, 7]])

    losses, pieces, unseen = trained()
    monkeypatch.setattr(frozen_states, "_MOST_BYTES", 0)
    plain_losses, plain_pieces, plain_unseen = trained()
    assert losses == pytest.approx(plain_losses, abs=1e-4) and unseen == pytest.approx(plain_unseen, abs=1e-3)
    assert pieces < plain_pieces / 3
