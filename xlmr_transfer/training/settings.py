"""The settings of one stretch of training."""

from dataclasses import dataclass
from typing import Literal

Optimizer = Literal["adamw", "sgd"]

# Under this, an encoder learns as well with its lower half frozen, at twice the rate, and in about half the time.
_FEW_WORDS = 60_000
# One that is narrower than this needs all its layers, and twice the rate.
_BASE_HIDDEN_SIZE = 768
_RATE = 5e-5


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 3
    learning_rate: float | None = None  # None suits the layers that learn
    head_learning_rate: float = 5e-4
    batch_pieces: int | None = None  # in one update, over all processes together; None suits the device
    train_embeddings: bool = False
    seed: int = 0
    optimizer: Optimizer = "adamw"
    frozen_layers: int | None = 0  # None suits the encoder and the amount of data
    rate_share: float = 1.0  # of both rates

    def frozen(self, layers: int, hidden_size: int, words: int) -> int:
        """How many of an encoder's layers stay as they are, when it learns from this many words."""
        if self.train_embeddings:
            return 0
        suited = layers // 2 if words < _FEW_WORDS and hidden_size >= _BASE_HIDDEN_SIZE else 0
        return min(suited if self.frozen_layers is None else self.frozen_layers, layers)

    def peak_rates(self, frozen: int, hidden_size: int) -> tuple[float, float]:
        """Of the encoder and of the head."""
        rate = self.learning_rate or (2 * _RATE if frozen or hidden_size < _BASE_HIDDEN_SIZE else _RATE)
        return self.rate_share * rate, self.rate_share * self.head_learning_rate
