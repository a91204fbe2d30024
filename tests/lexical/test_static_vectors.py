import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from transformers import AutoModel, AutoTokenizer

from xlmr_transfer.lexical import neighbours
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder


@pytest.mark.parametrize("block_cells", [1, 60, 10_000])
def test_neighbours_are_those_of_the_full_cosine_matrix(block_cells, monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", block_cells)
    queries, candidates = np.split(np.random.default_rng(0).normal(size=(27, 4)), [7])
    distances = cdist(queries, candidates, "cosine")
    cosines, indices = neighbours.nearest(queries, candidates, k=3)
    np.testing.assert_array_equal(indices, distances.argsort()[:, :3])
    np.testing.assert_allclose(cosines, 1 - np.sort(distances)[:, :3], atol=1e-6)


@torch.no_grad()
def test_a_known_piece_is_read_as_itself_and_another_by_its_spelling(tiny_encoder):
    model, tokenizer = AutoModel.from_pretrained(tiny_encoder), AutoTokenizer.from_pretrained(tiny_encoder)
    inputs = [tokenizer.convert_tokens_to_ids(["<s>", "a", "</s>"]), tokenizer("Warszawa").input_ids]
    expected = [model(torch.tensor([ids])).last_hidden_state[0].mean(dim=0).numpy() for ids in inputs]
    encoder = SentenceEncoder(tiny_encoder)
    np.testing.assert_allclose(encoder.piece_vectors(["a", "▁Warszawa"], ["a", "Warszawa"]), expected, atol=1e-5)
    assert encoder.piece_vectors([], []).shape == (0, 32)
