"""A bi-LSTM as a chain of stages: vectors, which all arms with the same text share; an untrained network; training."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlmr_transfer.corpora.parallel import column_digest
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.digests import file_digest, json_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Plan, Trained
from xlmr_transfer.experiments.chain.stages import Stages, stage_key
from xlmr_transfer.experiments.settings.bilstm import BiLstmRunConfig
from xlmr_transfer.hub.model_card import Base
from xlmr_transfer.hub.model_files import revision
from xlmr_transfer.lexical.inverted_index import inverted_index_vectors
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder
from xlmr_transfer.lexical.static_vectors import StaticVectors, frequent_words
from xlmr_transfer.taggers.bilstm import BiLstmNetwork
from xlmr_transfer.taggers.bilstm_model import FORMAT
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.text.spans import label_names

Text = Sequence[Sequence[str]]
Columns = Sequence[pa.ChunkedArray]


def bilstm(
    stages: Stages,
    config: BiLstmRunConfig,
    title: str,
    sentences: Sequence[Sentence],
    types: Sequence[str],
    *,
    text: Text = (),
    parallel: Columns = (),
) -> Plan:
    """A bi-LSTM trained on `sentences`.

    `text` gives the vocabulary, in place of the words of `sentences`, and must hold no test text.
    `parallel` is the row-aligned columns of words that inverted-index vectors are made from.
    """
    start = _Untrained(stages, config, label_names(types), text or [row.tokens for row in sentences], parallel)
    return Trained(start, title, sentences, config.bilstm_training())


class _Untrained(Plan):
    def __init__(
        self, stages: Stages, config: BiLstmRunConfig, labels: list[str], text: Text, parallel: Columns
    ) -> None:
        self.config, self.labels, self.precision = config, labels, resolve_precision(config.precision)
        source, self._make_vectors = _vector_source(config, text, parallel)
        self.vectors_key = stage_key("vectors", source, config.bilstm_vocabulary, config.bilstm_vector_size)
        dropouts = ("dropout", "recurrent_dropout", "word_dropout")
        self.options: dict[str, Any] = {name: float(getattr(config, f"bilstm_{name}")) for name in dropouts}
        self.options |= {"hidden_size": config.bilstm_size, "case_feature": config.bilstm_case}
        identity = [self.vectors_key, FORMAT, self.options, labels, config.seed, self.precision]
        super().__init__(stages, stage_key("start", identity))

    def build(self) -> Network:
        size = self.config.bilstm_vector_size
        folder = self.stages.ensure(self.vectors_key, lambda draft: self._make_vectors().standardised(size).save(draft))
        network = BiLstmNetwork.untrained(StaticVectors.load(folder), self.labels, self.config.seed, **self.options)
        network.precision = self.precision
        return network

    def base(self) -> Base:
        return Base("bilstm")


def _vector_source(config: BiLstmRunConfig, text: Text, parallel: Columns) -> tuple[Any, Callable[[], StaticVectors]]:
    """What the vectors come from, and how to make them."""
    kind, size, limit = config.bilstm_vectors, config.bilstm_vector_size, config.bilstm_vocabulary
    if kind == "inverted-index":
        if not parallel:
            raise UserError("inverted-index vectors need parallel text, and this run has none. See --bilstm-vectors.")
        return [kind, *map(column_digest, parallel)], lambda: inverted_index_vectors(parallel, size, limit)

    def from_encoder() -> StaticVectors:
        encoder, words = SentenceEncoder(config.bilstm_encoder, config.precision), frequent_words(text, limit)
        letters = "".join(words)
        return encoder.word_vectors(words).including(encoder.capitalised_words({*letters, *letters.upper()}))

    def from_fasttext() -> StaticVectors:
        from xlmr_transfer.lexical.fasttext import read_fasttext, train_fasttext  # gensim is slow to import

        if kind != "fasttext":
            return read_fasttext(Path(kind), limit).including(frequent_words(text, limit))
        trained = train_fasttext(text, size)
        return StaticVectors(trained.words[:limit], trained.vectors[:limit])

    if kind == "encoder":
        return [revision(config.bilstm_encoder), resolve_precision(config.precision), json_digest(text)], from_encoder
    return [kind if kind == "fasttext" else file_digest(Path(kind)), json_digest(text)], from_fasttext
