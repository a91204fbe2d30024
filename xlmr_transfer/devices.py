"""The device and number format that torch works in. Whatever is set here is put back afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState, GradientState, PartialState

from xlmr_transfer.processes import process_count, process_group, thread_count
from xlmr_transfer.settings import Precision


@contextmanager
def own_accelerator(**options: Any) -> Iterator[Accelerator]:
    """Accelerate's state is global, and a notebook's `Trainer` may have set it already, or may set it later."""
    if process_count() > 1:
        process_group()
    kinds = [AcceleratorState, GradientState, *([PartialState] if process_count() == 1 else [])]
    states = [(kind._shared_state, dict(kind._shared_state)) for kind in kinds]
    for state, _ in states:
        state.clear()
    try:
        yield Accelerator(mixed_precision="no", **options)  # a network casts for itself, in training as in tagging
    finally:
        for state, before in states:
            state.clear()
            state.update(before)


@cache
def device() -> torch.device:
    with own_accelerator() as accelerator:
        return accelerator.device


@contextmanager
def all_cores() -> Iterator[None]:
    """`accelerate launch` would leave all the work to one."""
    before = torch.get_num_threads()
    torch.set_num_threads(thread_count() if before == 1 else before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def own_random_state() -> Any:
    """Inside it, seeds and draws leave those of the host program as they are."""
    return torch.random.fork_rng([] if device().type == "cpu" else [device()], device_type=device().type)


def card_gigabytes() -> int:
    """The memory of this machine's first CUDA card, so that its processes plan alike; 0 on any other device."""
    return round(torch.cuda.get_device_properties(0).total_memory / 2**30) if device().type == "cuda" else 0


def reading_batch() -> int:
    """Pieces in a batch when nothing is trained: enough to fill the device, and on a CPU its cache."""
    return 1024 * min(max(card_gigabytes(), 1), 32)


def resolve_precision(precision: Precision) -> Precision:
    """Turn `auto` into bfloat16 where the hardware multiplies it natively, and float32 elsewhere."""
    if precision != "auto":
        return precision
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return "bfloat16" if native else "float32"


def autocast(precision: Precision) -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=resolve_precision(precision) == "bfloat16")
