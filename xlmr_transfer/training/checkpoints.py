"""Trained weights, and the state of unfinished training, as safetensors."""

from collections import defaultdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from xlmr_transfer.files import atomic


def trainable(network: torch.nn.Module) -> dict[str, torch.Tensor]:
    return {name: weight.detach() for name, weight in network.named_parameters() if weight.requires_grad}


def load_weights(network: torch.nn.Module, weights: dict[str, torch.Tensor]) -> None:
    """Set the named weights and leave the rest, such as frozen embeddings, as they are."""
    with torch.no_grad():
        for name, weight in weights.items():
            network.get_parameter(name).copy_(weight)


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, losses: list[float]
) -> None:
    tensors = {f"weights/{name}": weight for name, weight in trainable(network).items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors["history/losses"] = torch.tensor(losses, dtype=torch.float64)
    with atomic(path) as draft:
        save_file(tensors, draft)


def load_checkpoint(path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer) -> list[float]:
    """Restore the network and the optimizer, and return the loss of each step taken so far."""
    sections: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        section, name = key.split("/")
        sections[section][name] = tensor.clone()  # Windows cannot replace a file that is still mapped
    load_weights(network, sections.pop("weights"))
    losses = sections.pop("history")["losses"].tolist()
    state = {int(index): tensors for index, tensors in sections.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return losses
