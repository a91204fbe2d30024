import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.ranks import LABELS, SENTENCES, SETTINGS, on_processes, train_and_tag
from tests.tiny import save_tiny_encoder
from xlmr_transfer.devices import loss_scales
from xlmr_transfer.errors import UserError
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.training import loop, plan
from xlmr_transfer.training.examples import make_examples
from xlmr_transfer.training.plan import plan_batches, suited_batch


@pytest.fixture
def fresh(tiny_encoder):
    return lambda: EncoderNetwork.with_head(tiny_encoder, LABELS, seed=0)


def planned(network):
    lengths = [len(example.pieces) for example in make_examples(network, SENTENCES)]
    return plan_batches(lengths, SETTINGS.epochs, SETTINGS.batch_pieces, SETTINGS.seed)


def test_a_tiny_encoder_learns_its_sentences(fresh, tmp_path):
    network = fresh()
    settings = replace(SETTINGS, epochs=30, learning_rate=1e-2, head_learning_rate=1e-2, train_embeddings=True)
    loop.train(network, SENTENCES[:3], settings, tmp_path / "checkpoint")
    assert Tagger(network).tag_words([row.tokens for row in SENTENCES[:3]]) == [row.tags for row in SENTENCES[:3]]


@pytest.mark.parametrize("train_embeddings", [False, True])
def test_a_run_broken_inside_an_epoch_resumes_to_the_same_weights(fresh, train_embeddings, tmp_path, monkeypatch):
    settings = replace(SETTINGS, train_embeddings=train_embeddings)
    unbroken, broken, resumed = fresh(), fresh(), fresh()
    losses = loop.train(unbroken, SENTENCES, settings, tmp_path / "unbroken")
    assert sum(map(len, planned(broken)[:2])) < len(SENTENCES)
    steps = []

    def count(*_):
        steps.append(None)
        if len(steps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    for network in (broken, resumed):
        network.register_forward_hook(count)
    with pytest.raises(KeyboardInterrupt):
        loop.train(broken, SENTENCES, settings, tmp_path / "checkpoint")
    assert loop.train(resumed, SENTENCES, settings, tmp_path / "checkpoint") == losses
    assert len(steps) == len(losses) + 1  # only the interrupted step is taken again
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize(
    ("changes", "frozen"), [({}, ["model.roberta.embeddings.word_embeddings.weight"]), ({"train_embeddings": True}, [])]
)
def test_only_the_embeddings_are_frozen_and_only_by_default(fresh, changes, frozen, tmp_path):
    network, before = fresh(), fresh().state_dict()
    loop.train(network, SENTENCES, replace(SETTINGS, **changes), tmp_path / "checkpoint")
    assert [name for name, weight in network.named_parameters() if torch.equal(weight, before[name])] == frozen


def test_a_loss_that_is_not_a_number_stops_the_run_before_it_is_saved(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    network = fresh()
    network.model.classifier.bias.data[0] = torch.nan
    with pytest.raises(UserError, match=r"donor: .* not finite at step 1\. Lower --learning-rate"):
        loop.train(network, SENTENCES, SETTINGS, tmp_path / "checkpoint", "donor")
    assert not (tmp_path / "checkpoint").exists()


@pytest.mark.parametrize(
    ("gigabytes", "pieces", "batch"), [(0, 10**7, 384), (80, 40_000, 384), (80, 200_000, 1000), (8, 10**7, 1024)]
)
def test_a_batch_grows_only_on_a_card_and_with_the_corpus(monkeypatch, gigabytes, pieces, batch):
    monkeypatch.setattr(plan, "card_gigabytes", lambda: gigabytes)
    assert suited_batch(pieces) == batch


def test_two_processes_train_and_tag_as_one_does(tmp_path):
    encoder = save_tiny_encoder(tmp_path / "encoder", dropout=0.0)
    sizes = {len(batch) for batch in planned(EncoderNetwork.with_head(encoder, LABELS, seed=0))}
    assert {1, 3} <= sizes  # a process with nothing to do, and an uneven split
    one, two = tmp_path / "one", tmp_path / "two"
    two.mkdir()
    alone = train_and_tag(encoder, one)
    assert [len(tags) for tags in alone["tags"][0]] == [len(row.tokens) for row in SENTENCES[:5]]

    assert all(recall > 0 for _, _, recall in alone["scores"].values())
    expected = alone | {"processes": 2, "losses": pytest.approx(alone["losses"], abs=1e-5)}
    expected["trained"] = pytest.approx(alone["trained"], abs=5e-3)  # rounding grows over 200 updates
    assert on_processes(2, encoder, two) == [expected, expected]
    assert [path.read_text() for path in two.glob("tagged-*")] == [(one / "tagged-0.jsonl").read_text()]
    # Adam's moments too: its steps alone would hide gradients of the wrong scale.
    torch.testing.assert_close(*(load_file(run / "checkpoint.safetensors") for run in (one, two)), atol=1e-5, rtol=1e-4)


def test_float16_takes_the_steps_of_float32_also_where_the_first_scale_overflows(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "loss_scales", lambda name: (2**40, *loss_scales(name)) if name == "float16" else (1,))
    settings, exact, halved = replace(SETTINGS, optimizer="sgd", head_learning_rate=0.5), fresh(), fresh()
    halved.precision = "float16"
    losses = [loop.train(network, SENTENCES, settings, tmp_path / "checkpoint") for network in (exact, halved)]
    assert losses[1] == pytest.approx(losses[0], rel=0.02) and losses[1] != losses[0]
    assert Tagger(halved).probabilities([["Anna"]])[0] == pytest.approx(
        Tagger(exact).probabilities([["Anna"]])[0], abs=0.01
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_resumed_run_lets_go_of_its_checkpoint_which_windows_could_not_replace(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    loop.train(network := fresh(), SENTENCES[:3], SETTINGS, path := tmp_path / "checkpoint")
    optimizer = loop._make_optimizer(network, SETTINGS)
    assert loop.load_checkpoint(path, network, optimizer) and str(path) not in Path("/proc/self/maps").read_text()
