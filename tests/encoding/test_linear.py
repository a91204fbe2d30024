import pickle

import pytest
import torch

from xlmr_transfer.encoding import linear
from xlmr_transfer.encoding.linear import QuickLinear, lays_out_weights


@pytest.mark.parametrize("bfloat16", [False, True])
def test_reading_gives_torchs_own_product_also_after_the_weights_change(bfloat16, monkeypatch):
    if not torch.backends.mkldnn.is_available() or (bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        pytest.skip("oneDNN has no such product on this CPU")
    monkeypatch.setattr(linear, "lays_out_weights", lambda: True)
    torch.manual_seed(0)
    layer, values = QuickLinear(torch.nn.Linear(48, 7)), torch.randn(1, 33, 48)
    optimizer = torch.optim.AdamW(layer.parameters(), lr=1, fused=True)

    def train():
        layer(values).sum().backward()
        optimizer.step()

    for change in (train, torch.no_grad()(layer.weight.neg_), train):
        change()
        with torch.no_grad(), torch.autocast("cpu", enabled=bfloat16):
            torch.testing.assert_close(layer(values), torch.nn.functional.linear(values, layer.weight, layer.bias))
    assert layer._laid_out is not None and torch.equal(pickle.loads(pickle.dumps(layer)).weight, layer.weight)


def test_the_plain_layer_stays_where_torch_lacks_the_private_operators(monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX512")
    assert lays_out_weights.__wrapped__() == torch.backends.mkldnn.is_available()
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    assert not lays_out_weights.__wrapped__()


def gradients(layer, values, upstream, bfloat16=False):
    values = values.clone().requires_grad_()
    with torch.autocast("cpu", enabled=bfloat16):
        output = layer(values)
    return torch.autograd.grad(output, [values, layer.weight, layer.bias], upstream)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_training_passes_back_the_gradient_of_all_pieces_but_the_negligible(bfloat16):
    torch.manual_seed(0)
    plain, values, upstream = torch.nn.Linear(128, 160), torch.randn(1, 20, 128), torch.randn(1, 20, 160)
    upstream[0, 5:] *= 0.02
    telling = upstream * (torch.arange(20) < 5)[:, None]
    found, expected = gradients(QuickLinear(plain), values, upstream, bfloat16), gradients(plain, values, telling)
    torch.testing.assert_close(found, expected, atol=0.1 if bfloat16 else 1e-5, rtol=0)
    assert not found[0][0, 5:].any()


def test_a_gradient_that_is_not_a_number_is_never_taken_for_negligible():
    upstream = torch.ones(1, 4, 128)
    upstream[0, 2, 7] = torch.nan
    assert gradients(QuickLinear(torch.nn.Linear(128, 128)), torch.ones(1, 4, 128), upstream)[1].isnan().any()
