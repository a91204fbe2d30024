import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, DistilBertConfig, DistilBertModel

from tests.projection.aligners.bitext import align, column, ends
from xlmr_transfer.encoding.reading import PieceOutputs, read_all_pieces
from xlmr_transfer.errors import UserError
from xlmr_transfer.projection.aligners import neural
from xlmr_transfer.projection.aligners.neural import NeuralAligner, link_words

WORDS = ["Anna", "\u200b", "Kowalska", "<pad>", "mieszka", "w", "Warszawie"]


def test_words_link_when_any_pieces_choose_each_other():
    source = PieceOutputs(10 * np.eye(4, dtype=np.float32)[[0, 1, 2]], np.array([0, 0, 1]))
    target = PieceOutputs(10 * np.eye(4, dtype=np.float32)[[2, 2, 1, 0, 3]], np.array([0, 1, 2, 2, 3]))
    assert link_words(source, target, 0.02) == [
        (0, 2, pytest.approx(1)),
        (1, 0, pytest.approx(0.5**0.5)),
        (1, 1, pytest.approx(0.5**0.5)),
    ]


def test_every_piece_is_read_once_across_windows():
    sentence = [[1], [2, 3], list(range(4, 24)), [24, 25, 26], [27]] * 3
    (read,) = read_all_pieces(lambda windows: np.concatenate(windows)[:, None], [sentence], 16, 40)
    expected = [(word, piece) for word, pieces in enumerate(sentence) for piece in pieces[:12]]
    assert list(zip(read.words, read.outputs[:, 0], strict=True)) == expected


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_sentence_links_to_itself(tiny_encoder, precision):
    (links,) = align(NeuralAligner(tiny_encoder, precision=precision), [(WORDS, WORDS)])
    assert {(index, index) for index in range(len(WORDS))} <= set(ends(links))
    assert all(0 < link.probability <= 1 for link in links)


def test_the_word_after_600_others_is_linked(tiny_encoder):
    words = ["i"] * 600 + ["Warszawa"]
    assert (600, 600) in ends(align(NeuralAligner(tiny_encoder), [(words, words)])[0])


def test_a_side_of_too_many_pieces_is_counted(tiny_encoder, caplog):
    aligned = align(NeuralAligner(tiny_encoder), [(["x" * 40] * 200, WORDS), (WORDS, WORDS)])
    assert list(map(bool, aligned)) == [False, True]
    assert "1 × a pair" in caplog.text


def test_it_reads_no_further_than_it_is_asked(tiny_encoder, monkeypatch):
    monkeypatch.setattr(neural, "reading_batch", lambda: 8)
    read = []
    monkeypatch.setattr(neural, "link_words", lambda *pair: read.append(pair) or [])
    assert next(NeuralAligner(tiny_encoder).align(column([WORDS] * 100), column([WORDS] * 100))) == []
    assert 0 < len(read) < 20


def test_another_architecture_is_cut_at_half_its_layers(tiny_encoder, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(tmp_path)
    torch.manual_seed(0)
    config = DistilBertConfig(vocab_size=len(tokenizer), dim=8, hidden_dim=8, n_heads=2, n_layers=4)
    config.initializer_range = 0.5  # so that the layers differ
    DistilBertModel(config).save_pretrained(tmp_path)
    model = AutoModel.from_pretrained(tmp_path)

    def second_layer(words):
        batch = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = model(batch["input_ids"], output_hidden_states=True).hidden_states[2]
        return PieceOutputs(states[0, 1:-1].detach().numpy(), np.array(batch.word_ids()[1:-1]))

    pair = (["Anna", "mieszka", "w", "Warszawie"], ["w", "Warszawie", "Anna"])
    expected = link_words(*map(second_layer, pair), neural.THRESHOLD)
    (links,) = align(NeuralAligner(str(tmp_path), precision="float32"), [pair])
    assert expected
    assert np.array(links) == pytest.approx(np.array(expected), abs=1e-4)


def test_identity_follows_the_weights_without_loading_them(tiny_encoder, tmp_path):
    folder = str(shutil.copytree(tiny_encoder, tmp_path / "model"))
    before = json.dumps(NeuralAligner(folder, precision="float32").identity)
    assert json.dumps(NeuralAligner(folder, precision="bfloat16").identity) != before
    (tmp_path / "model" / "model.safetensors").write_bytes(b"not weights")
    assert json.dumps(NeuralAligner(folder, precision="float32").identity) != before


def test_a_layer_that_is_not_there(tiny_encoder):
    with pytest.raises(UserError, match="has no layer 2"):
        NeuralAligner(tiny_encoder, layers=2)
