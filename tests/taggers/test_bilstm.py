import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tests.ranks import LABELS, SENTENCES
from xlmr_transfer import Tagger, UserError
from xlmr_transfer.lexical.static_vectors import StaticVectors, frequent_words
from xlmr_transfer.taggers.bilstm import BiLstmNetwork
from xlmr_transfer.taggers.bilstm_model import CASES
from xlmr_transfer.taggers.bilstm_words import case_of
from xlmr_transfer.training import loop
from xlmr_transfer.training.settings import TrainingSettings

TEXT = [row.tokens for row in SENTENCES]
WORDS = frequent_words(TEXT)
VECTORS = StaticVectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 24))).standardised(24)
NO_DROPOUT = {"dropout": 0.0, "recurrent_dropout": 0.0}
SETTINGS = TrainingSettings(epochs=2, learning_rate=0.03, head_learning_rate=0.03, batch_pieces=50)


def fresh(**options):
    return BiLstmNetwork.untrained(VECTORS, LABELS, seed=0, hidden_size=16, **options)


def windows_of(network, text):
    return [[piece for (piece,) in sentence] for sentence in network.split(text)]


@pytest.fixture
def saved(tmp_path):
    Tagger(fresh()).save_pretrained(tmp_path)
    return tmp_path


def test_sentences_that_share_a_row_have_the_outputs_and_gradients_of_a_stock_lstm():
    network = fresh(case_feature=False, **NO_DROPOUT).train()
    text, model = [TEXT[0][:2], TEXT[1] + TEXT[2], TEXT[3][:1], TEXT[4][:3], TEXT[5]], network.model

    def alone(words):
        states = model.embeddings(torch.tensor([WORDS.index(word) for word in words], device=model.device))
        for layer in model.layers:
            states = layer(states)[0]
        return model.classifier(states)

    together, apart = network(windows_of(network, text)), torch.cat([alone(words) for words in text])
    torch.testing.assert_close(together, apart)
    gradients = (torch.autograd.grad(logits.square().sum(), list(model.parameters())) for logits in (together, apart))
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


@torch.no_grad()
def test_reading_uses_few_shapes_since_a_kernel_is_kept_for_each(monkeypatch):
    network, shapes, lstm = fresh(**NO_DROPOUT), set(), torch.lstm
    batches = [windows_of(network, [WORDS[:length]] * count) for length in range(1, 13) for count in (1, 2, 5)]
    unrounded = list(map(network.train(), batches))
    monkeypatch.setattr(torch, "lstm", lambda inputs, *rest: shapes.add(inputs.shape[:2]) or lstm(inputs, *rest))
    torch.testing.assert_close(list(map(network.eval(), batches)), unrounded)
    assert shapes == {(8, 8), (16, 8)}


def test_recurrent_dropout_takes_the_same_units_at_every_step():
    network = fresh(dropout=0.0).train()
    network(windows_of(network, TEXT)).sum().backward()
    recurrent = [weight for name, weight in network.named_parameters() if "weight_hh" in name]
    unused_columns = [(weight.grad == 0).all(dim=0).sum() for weight in recurrent]
    assert len(unused_columns) == 4 and all(0 < count < 16 for count in unused_columns)


def test_only_training_hides_known_words():
    network = fresh(word_dropout=0.5, **NO_DROPOUT)
    windows, plain = windows_of(network, TEXT), fresh(**NO_DROPOUT)
    assert torch.equal(network.eval()(windows), plain.eval()(windows))
    assert not torch.equal(network.train()(windows), plain.train()(windows))


def test_each_case_has_its_feature():
    assert [CASES[case_of(word)] for word in ("żółw", "Łódź", "ООН", "iPhone", "1,5", "«")] == list(CASES)


@pytest.mark.parametrize(("optimizer", "rate"), [("adamw", 0.03), ("sgd", 2.0)])
def test_it_learns_its_sentences_with_frozen_vectors(optimizer, rate, tmp_path):
    network = fresh(**NO_DROPOUT)
    settings = TrainingSettings(150, rate, rate, optimizer=optimizer)
    loop.train(network, SENTENCES[:3], settings, tmp_path / "checkpoint")
    assert Tagger(network).tag_words(TEXT[:3]) == [row.tags for row in SENTENCES[:3]]
    assert torch.equal(network.model.embeddings.weight, fresh().model.embeddings.weight)


@pytest.mark.parametrize("optimizer", ["adamw", "sgd"])
def test_a_broken_run_resumes_to_the_same_weights(optimizer, tmp_path, monkeypatch):
    settings, steps = replace(SETTINGS, optimizer=optimizer), []
    unbroken, broken, resumed = (fresh(word_dropout=0.3) for _ in range(3))
    loop.train(unbroken, SENTENCES, settings, tmp_path / "unbroken")

    def interrupt(*_):
        steps.append(None)
        if len(steps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    broken.register_forward_hook(interrupt)
    with pytest.raises(KeyboardInterrupt):
        loop.train(broken, SENTENCES, settings, tmp_path / "checkpoint")
    loop.train(resumed, SENTENCES, settings, tmp_path / "checkpoint")
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize("train_embeddings", [False, True])
def test_it_reloads_with_the_same_outputs_for_known_and_unknown_words(train_embeddings, tmp_path):
    network, folder = fresh(), tmp_path / "model"
    loop.train(network, SENTENCES, replace(SETTINGS, train_embeddings=train_embeddings), tmp_path / "checkpoint")
    Tagger(network).save_pretrained(folder)
    assert {path.name for path in folder.glob("[!.]*")} == {"config.json", "model.safetensors", "vocab.json"}
    table = load_file(folder / "model.safetensors")["embeddings.weight"]
    assert table.dtype == (torch.float32 if train_embeddings else torch.float16)
    text = [TEXT[0] + [f"{word}ami" for word in TEXT[1]]]
    reloaded = Tagger.from_pretrained(folder, precision="float32")
    assert (reloaded.probabilities(text)[0] == Tagger(network).probabilities(text)[0]).all()


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_empty_odd_and_long_input_gets_one_row_for_each_word(saved, precision):
    tagger = Tagger.from_pretrained(saved, precision=precision)
    text = [[], ["Anna", "\u200b", "", "\0", "\ud800", "x" * 10_000], ["i"] * 600 + ["Warszawa"]]
    outputs = tagger.probabilities(text)
    assert [len(output) for output in outputs] == [0, 6, 601] and all(np.isfinite(o).all() for o in outputs)
    assert tagger.tag("") == [] and tagger.tag_words([]) == []
    assert tagger.backend([]).shape == tagger.backend([[]]).shape == (0, len(LABELS))


def test_an_obscured_spelling_is_the_plain_word():
    plain, obscured = Tagger(fresh()).probabilities([["Warszawa"], ["War\u00adszawa"]])
    np.testing.assert_allclose(plain, obscured, atol=1e-6)


def test_a_newer_format_is_refused(saved):
    settings = json.loads((saved / "config.json").read_text())
    (saved / "config.json").write_text(json.dumps(settings | {"format_version": settings["format_version"] + 1}))
    with pytest.raises(UserError, match="Upgrade xlmr_transfer"):
        Tagger.from_pretrained(saved)


@pytest.mark.parametrize("content", [None, '["one"]', "7"])
def test_a_missing_or_foreign_word_list_is_named(saved, content):
    (saved / "vocab.json").write_text(content) if content else (saved / "vocab.json").unlink()
    with pytest.raises(UserError, match=r"vocab\.json"):
        Tagger.from_pretrained(saved)
