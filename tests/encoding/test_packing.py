import pytest
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForTokenClassification

from tests.lookup import lookup_network
from xlmr_transfer.encoding import linear
from xlmr_transfer.encoding.packing import PACKABLE, run_packed


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("model_type", [*PACKABLE, "distilbert"])
@torch.no_grad()
def test_packed_logits_equal_unpacked_ones_and_stock_calls_still_work(model_type, attention, monkeypatch):
    monkeypatch.setattr(linear, "lays_out_weights", torch.backends.mkldnn.is_available)
    torch.manual_seed(0)
    # Large weights, so that a wrong position or a leak between windows is far beyond rounding.
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = AutoConfig.for_model(model_type, vocab_size=50, initializer_range=0.5, **sizes)
    model = AutoModelForTokenClassification.from_config(config, attn_implementation=attention).eval()
    sequences = [torch.randint(4, 50, (length,)) for length in (3, 11, 1, 5, 4, 11, 2)]
    alone = torch.cat([model(input_ids=ids[None]).logits[0] for ids in sequences])

    packed = run_packed(model, [ids.tolist() for ids in sequences])
    torch.testing.assert_close(packed, alone, atol=1e-4, rtol=0)

    padded = pad_sequence(sequences, batch_first=True, padding_value=config.pad_token_id)
    real = padded != config.pad_token_id
    torch.testing.assert_close(model(padded, attention_mask=real.long()).logits[real], alone, atol=1e-4, rtol=0)


@torch.no_grad()
def test_reading_shows_the_layers_few_lengths_since_a_kernel_is_kept_for_each():
    model, lengths = lookup_network().model.cpu(), set()
    run_packed(model, [[5]])
    model.classifier.register_forward_pre_hook(lambda _, inputs: lengths.add(inputs[0].shape[1]))
    assert [len(run_packed(model, [[5] * length])) for length in range(1, 65)] == list(range(1, 65))
    assert lengths == {*range(1, 16), *range(16, 32, 2), *range(32, 65, 4)}


@torch.no_grad()
def test_attention_gets_no_square_mask_and_no_cudnn():
    model, seen = lookup_network().model, []

    def note(module, inputs, named):
        seen.append((named["attention_mask"].numel(), torch.backends.cuda.cudnn_sdp_enabled()))

    model.roberta.encoder.register_forward_pre_hook(note, with_kwargs=True)
    run_packed(model, [[5] * 50] * 20)
    assert seen == [(1, False)] and torch.backends.cuda.cudnn_sdp_enabled()
