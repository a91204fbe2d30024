"""Which of a network's weights learn."""

from itertools import takewhile

import torch

from xlmr_transfer.taggers.network import Network
from xlmr_transfer.training.settings import TrainingSettings


def start_learning(network: Network, settings: TrainingSettings) -> None:
    """Unless the embeddings learn, they stay as they are, and so do the lower layers, which then need no gradients.

    On few words that also keeps more of what the encoder knew about other languages.
    """
    network.train().requires_grad_(True)
    if settings.train_embeddings:
        return
    model = network.model.base_model
    network.model.get_input_embeddings().requires_grad_(False)
    depth = getattr(model.config, "num_hidden_layers", 0)
    stacks = (module for module in model.modules() if isinstance(module, torch.nn.ModuleList) and len(module) == depth)
    layers = next(stacks, torch.nn.ModuleList())
    frozen = min(len(layers) // 2 if settings.frozen_layers is None else settings.frozen_layers, len(layers))
    if frozen:
        below = takewhile(lambda module: module is not layers, model.modules())
        for module in [*(module for module in below if not [*module.children()]), *layers[:frozen]]:
            module.eval().requires_grad_(False)
