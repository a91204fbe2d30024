"""Static spaces in which the pieces and words of all a run's languages can be compared. These two need no files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from transformers import AutoModel

from xlmr_transfer.hub.pretrained import load_model
from xlmr_transfer.lexical.sentence_encoder import SentenceEncoder
from xlmr_transfer.surgery.vocabulary import LanguageText


class StaticSpace(ABC):
    """Nothing is loaded until a vector is asked for. A row of zeros means that there is no vector."""

    @abstractmethod
    def piece_vectors(self, text: LanguageText) -> np.ndarray:
        """A row for each piece of the text's vocabulary."""

    @abstractmethod
    def word_vectors(self, text: LanguageText, words: Sequence[str]) -> np.ndarray:
        """A row for each of these words of the text's language."""


class EncoderSpace(StaticSpace):
    """What a sentence encoder makes of a piece or a word alone."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.name)

    def piece_vectors(self, text: LanguageText) -> np.ndarray:
        return _centred(self._encoder.piece_vectors(text.vocabulary.pieces, text.vocabulary.spellings))

    def word_vectors(self, text: LanguageText, words: Sequence[str]) -> np.ndarray:
        return _centred(self._encoder.word_vectors(words).vectors)


class EmbeddingSpace(StaticSpace):
    """The pretrained model's own embeddings, in which a word is the mean of its pieces."""

    def __init__(self, model: str) -> None:
        self.model = model

    @cached_property
    def matrix(self) -> np.ndarray:
        return load_model(AutoModel, self.model)[0].get_input_embeddings().weight.detach().numpy()

    def piece_vectors(self, text: LanguageText) -> np.ndarray:
        return _centred(self.matrix[text.vocabulary.rows])

    def word_vectors(self, text: LanguageText, words: Sequence[str]) -> np.ndarray:
        means = [self.matrix[pieces].mean(axis=0) for pieces in text.splitter.split_each(words)]
        return _centred(np.array(means, np.float32).reshape(-1, self.matrix.shape[1]))


def _centred(vectors: np.ndarray) -> np.ndarray:
    """The mean mostly says which language this is."""
    return vectors - vectors.sum(axis=0) / max(1, len(vectors))
