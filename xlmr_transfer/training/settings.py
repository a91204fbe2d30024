"""The settings of one stretch of training."""

from dataclasses import dataclass
from typing import Literal

Optimizer = Literal["adamw", "sgd"]


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 3
    learning_rate: float = 1e-4
    head_learning_rate: float = 5e-4
    batch_pieces: int | None = None  # in one update, over all processes together; None suits the device
    train_embeddings: bool = False
    seed: int = 0
    optimizer: Optimizer = "adamw"
    frozen_layers: int | None = 0  # None is the lower half
