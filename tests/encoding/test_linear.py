import pickle

import pytest
import torch

from xlmr_transfer.encoding.linear import QuickLinear, pays_here


@pytest.mark.parametrize("bfloat16", [False, True])
def test_reading_gives_torchs_own_product_also_after_the_weights_change(bfloat16):
    if not torch.backends.mkldnn.is_available() or (bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        pytest.skip("oneDNN has no such product on this CPU")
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
    assert pays_here() == torch.backends.mkldnn.is_available()
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    assert not pays_here()
