import pytest
import torch

from xlmr_transfer.encoding.linear import use_quick_linear


@pytest.mark.parametrize("bfloat16", [False, True])
def test_reading_gives_torchs_own_product_also_after_the_weights_change(bfloat16):
    torch.manual_seed(0)
    layer, values = torch.nn.Linear(48, 7), torch.randn(1, 33, 48)
    use_quick_linear(layer)
    optimizer = torch.optim.AdamW(layer.parameters(), lr=1, fused=True)

    def train():
        layer(values).sum().backward()
        optimizer.step()

    for change in (train, torch.no_grad()(layer.weight.neg_), train):
        change()
        with torch.no_grad(), torch.autocast("cpu", enabled=bfloat16):
            torch.testing.assert_close(layer(values), torch.nn.functional.linear(values, layer.weight, layer.bias))
