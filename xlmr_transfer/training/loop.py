"""The one training loop."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.devices import loss_scales, own_accelerator, own_random_state
from xlmr_transfer.errors import UserError
from xlmr_transfer.processes import progress
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.training.checkpoints import load_checkpoint, save_checkpoint
from xlmr_transfer.training.examples import Example, make_examples
from xlmr_transfer.training.freezing import frozen_layers, start_learning
from xlmr_transfer.training.plan import plan_batches, rate_factor, step_seed, suited_batch
from xlmr_transfer.training.settings import TrainingSettings
from xlmr_transfer.training.tracking import Track

CHECKPOINT_SECONDS = 180.0
_MAX_GRADIENT_NORM = 1.0


def train(
    network: Network,
    sentences: Sequence[Sentence],
    settings: TrainingSettings,
    checkpoint: Path,
    title: str = "training",
    *,
    track: Track | None = None,
) -> list[float]:
    """Train in place and return the loss of each update. If `checkpoint` exists, go on from there."""
    examples = make_examples(network, sentences)
    lengths = [len(example.pieces) for example in examples]
    plan = plan_batches(lengths, settings.epochs, settings.batch_pieces or suited_batch(sum(lengths)), settings.seed)

    frozen = frozen_layers(network, sentences, settings)
    start_learning(network, frozen, settings.train_embeddings)
    optimizer = _make_optimizer(network, settings)
    peak_rates = settings.peak_rates(frozen, network.model.config.hidden_size)
    losses = load_checkpoint(checkpoint, network, optimizer) if checkpoint.exists() else []

    saved_at = time.monotonic()
    with (
        network.learning_from([example.pieces for example in examples], settings.epochs, title),
        own_accelerator() as accelerator,
        own_random_state(),
        progress(title, total=len(plan), initial=len(losses), unit="step") as bar,
    ):
        model, optimizer = accelerator.prepare(network, optimizer)
        learning = [weight for weight in model.parameters() if weight.requires_grad]  # a card waits for each such walk
        for step in range(len(losses), len(plan)):
            mine = [examples[index] for index in plan[step][accelerator.process_index :: accelerator.num_processes]]
            for scale in loss_scales(network.precision):
                torch.manual_seed(step_seed(settings.seed, step, accelerator.process_index))
                loss = _summed_loss(model, mine, examples[0]) / sum(lengths[index] for index in plan[step])
                accelerator.backward(loss * scale * accelerator.num_processes)  # the processes' gradients are averaged
                _unscale(learning, scale)
                if math.isfinite(accelerator.clip_grad_norm_(learning, _MAX_GRADIENT_NORM)):
                    break
                optimizer.zero_grad()
            else:
                raise UserError(
                    f"{title}: the loss or its gradient is not finite at step {step + 1}. "
                    "Lower --learning-rate (or --bilstm-learning-rate) or use --precision float32; "
                    "finished stages are kept."
                )
            for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak * rate_factor(step, len(plan))
            optimizer.step()
            optimizer.zero_grad()

            losses.append(accelerator.reduce(loss.detach(), "sum").item())
            bar.set_postfix(loss=f"{np.mean(losses[-20:]):.3f}", refresh=False)
            bar.update()
            if track is not None:
                track({f"{title}/loss": losses[-1], f"{title}/learning_rate": optimizer.param_groups[0]["lr"]})
            if accelerator.is_main_process and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint, network, optimizer, losses)
                saved_at = time.monotonic()
        accelerator.free_memory()
    network.eval()
    return losses


def _make_optimizer(network: Network, settings: TrainingSettings) -> torch.optim.Optimizer:
    head = list(network.model.classifier.parameters())
    body = [weight for weight in network.parameters() if weight.requires_grad and weight not in set(head)]
    groups = [{"params": body}, {"params": head}]  # each step sets their rates
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups)
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


def _unscale(weights: Sequence[torch.Tensor], scale: int) -> None:
    for weight in weights:
        if scale != 1 and weight.grad is not None:
            weight.grad /= scale


def _summed_loss(model: torch.nn.Module, batch: Sequence[Example], stand_in: Example) -> torch.Tensor:
    if not batch:  # more processes than examples: this one must still join the exchange of gradients
        return 0 * model([stand_in.pieces]).sum()
    logits = model([example.pieces for example in batch])
    targets = torch.from_numpy(np.concatenate([example.targets for example in batch]))
    return cross_entropy(logits, targets.to(logits.device), reduction="sum")
