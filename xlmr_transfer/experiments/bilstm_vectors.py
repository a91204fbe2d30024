"""The bi-LSTM's vectors as a stage, which all arms with the same text share."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlmr_transfer.corpora.parallel import column_digest
from xlmr_transfer.digests import file_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.bilstm_settings import BiLstmSettings
from xlmr_transfer.experiments.stages import Stages, stage_key
from xlmr_transfer.hub.pretrained import revision
from xlmr_transfer.lexical.inverted_index import inverted_index_vectors
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder
from xlmr_transfer.lexical.static_vectors import StaticVectors, frequent_words
from xlmr_transfer.runtime import Precision

Text = Sequence[Sequence[str]]


class VectorStage:
    def __init__(
        self,
        stages: Stages,
        settings: BiLstmSettings,
        precision: Precision,
        text: Text,
        parallel: Sequence[pa.ChunkedArray],
    ) -> None:
        self.stages, self.size = stages, settings.bilstm_vector_size
        identity, self._make = _source(settings, precision, text, parallel)
        self.key = stage_key("start", "static vectors", identity, settings.bilstm_vocabulary, self.size)

    def load(self) -> StaticVectors:
        folder = self.stages.ensure(self.key, lambda draft: self._make().standardised(self.size).save(draft))
        return StaticVectors.load(folder)


def _source(
    settings: BiLstmSettings, precision: Precision, text: Text, parallel: Sequence[pa.ChunkedArray]
) -> tuple[list[Any], Callable[[], StaticVectors]]:
    """What the vectors come from, and how to make them."""
    kind, size, limit = settings.bilstm_vectors, settings.bilstm_vector_size, settings.bilstm_vocabulary
    if kind == "inverted-index":
        if not parallel:
            raise UserError(
                "inverted-index vectors need parallel text, and this run has none. Change --bilstm-vectors."
            )
        return [kind, *map(column_digest, parallel)], lambda: inverted_index_vectors(parallel, size, limit)

    def from_encoder() -> StaticVectors:
        encoder, words = SentenceEncoder(settings.bilstm_encoder, precision), frequent_words(text, limit)
        letters = "".join(words)
        return encoder.word_vectors(words).including(encoder.capitalised_words({*letters, *letters.upper()}))

    def from_fasttext() -> StaticVectors:
        from xlmr_transfer.lexical.fasttext import read_fasttext, train_fasttext  # gensim is slow to import

        if kind != "fasttext":
            return read_fasttext(Path(kind), limit).including(frequent_words(text, limit))
        trained = train_fasttext(text, size)
        return StaticVectors(trained.words[:limit], trained.vectors[:limit])

    if kind == "encoder":
        return [kind, revision(settings.bilstm_encoder), precision, _text_digest(text)], from_encoder
    if kind == "fasttext":
        return [kind, _text_digest(text)], from_fasttext
    return [file_digest(Path(kind)), _text_digest(text)], from_fasttext


def _text_digest(text: Text) -> str:
    hasher = hashlib.sha256()
    for sentence in text:
        hasher.update(json.dumps(list(sentence)).encode())
    return hasher.hexdigest()
