"""Which of a network's weights learn."""

from collections.abc import Sequence
from itertools import takewhile

import torch

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.training.settings import TrainingSettings


def _layers(network: Network) -> torch.nn.ModuleList:
    model = network.model.base_model
    depth = getattr(model.config, "num_hidden_layers", 0)
    stacks = (module for module in model.modules() if isinstance(module, torch.nn.ModuleList) and len(module) == depth)
    return next(stacks, torch.nn.ModuleList())


def frozen_layers(network: Network, sentences: Sequence[Sentence], settings: TrainingSettings) -> int:
    """A sentence that comes again adds no words."""
    words = sum(map(len, {tuple(row.tokens) for row in sentences}))
    return settings.frozen(len(_layers(network)), network.model.config.hidden_size, words)


def start_learning(network: Network, frozen: int, train_embeddings: bool) -> None:
    network.train().requires_grad_(True)
    network.model.get_input_embeddings().requires_grad_(train_embeddings)
    if frozen:
        layers = _layers(network)
        below = takewhile(lambda module: module is not layers, network.model.base_model.modules())
        for module in [*(module for module in below if not [*module.children()]), *layers[:frozen]]:
            module.eval().requires_grad_(False)
