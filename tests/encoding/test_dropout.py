import pytest
import torch

from xlmr_transfer.encoding.dropout import dropout
from xlmr_transfer.taggers.encoder import EncoderNetwork


def test_the_share_dropped_and_the_mean_are_right_and_the_seed_decides():
    ones = torch.ones(1001, 333)
    torch.manual_seed(0)
    first, second = dropout(ones, 0.1), dropout(ones, 0.1)
    assert (first == 0).float().mean() == pytest.approx(0.1, abs=0.002)
    assert first.mean() == pytest.approx(1, abs=0.002)
    torch.manual_seed(0)
    assert torch.equal(dropout(ones, 0.1), first) and not torch.equal(first, second)


def test_attention_in_training_is_that_of_tagging_but_for_dropout(tiny_encoder):
    network, windows = EncoderNetwork.with_head(tiny_encoder, ["O", "B-X", "I-X"], 0), [[5, 6, 7, 8], [9], [10, 11]]
    tagging = network.eval()(windows)
    assert not torch.allclose(network.train()(windows), tagging, atol=1e-5)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 1e-9
    torch.testing.assert_close(network(windows), tagging)
