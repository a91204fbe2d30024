"""A bi-LSTM as a chain of stages: vectors, an untrained network, training."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.bilstm_settings import BiLstmSettings
from xlmr_transfer.experiments.bilstm_vectors import VectorStage
from xlmr_transfer.experiments.models import Model, Trained
from xlmr_transfer.experiments.stages import Stages, stage_key
from xlmr_transfer.hub.model_card import Base
from xlmr_transfer.runtime import Precision, resolve_precision
from xlmr_transfer.taggers.bilstm import BiLstmNetwork
from xlmr_transfer.taggers.bilstm_model import FORMAT
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.text.spans import label_names


class UntrainedBiLstm(Model):
    def __init__(
        self, vectors: VectorStage, settings: BiLstmSettings, labels: list[str], seed: int, precision: Precision
    ) -> None:
        self.vectors, self.labels, self.seed, self.precision = vectors, labels, seed, precision
        self.options = {
            "hidden_size": settings.bilstm_size,
            "num_hidden_layers": settings.bilstm_layers,
            "dropout": float(settings.bilstm_dropout),
            "recurrent_dropout": float(settings.bilstm_recurrent_dropout),
            "word_dropout": float(settings.bilstm_word_dropout),
            "case_feature": settings.bilstm_case,
        }
        super().__init__(vectors.stages, stage_key("start", vectors.key, FORMAT, self.options, labels, seed, precision))

    def build(self) -> Network:
        network = BiLstmNetwork.untrained(self.vectors.load(), self.labels, self.seed, **self.options)
        network.precision = self.precision
        return network

    def untrained(self) -> Network:
        return self.build()

    def base(self) -> Base:
        return Base("bilstm")


def bilstm(
    stages: Stages,
    config: Any,
    title: str,
    sentences: Sequence[Sentence],
    types: Sequence[str],
    *,
    text: Sequence[Sequence[str]] = (),
    parallel: Sequence[pa.ChunkedArray] = (),
    seed: int,
) -> Model:
    """A bi-LSTM trained on `sentences`. `config` is both a `RunConfig` and a `BiLstmSettings`.

    `text` gives the vocabulary, in place of the words of `sentences`, and must hold no test text.
    `parallel` is the row-aligned columns of words that inverted-index vectors are made from.
    """
    precision = resolve_precision(config.precision)
    vectors = VectorStage(stages, config, precision, text or [sentence.tokens for sentence in sentences], parallel)
    start = UntrainedBiLstm(vectors, config, label_names(types), seed, precision)
    return Trained(start, title, sentences, config.bilstm_training(seed))
