"""The device and number format that torch works in. Whatever is set here is put back afterwards."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState, GradientState, PartialState

from xlmr_transfer.processes import check_launcher, launched_precision, process_count, process_group, thread_count
from xlmr_transfer.settings import Precision

_FIRST_TENSOR_CORES = (7, 0)  # CUDA's compute capability of a V100; a T4 has 7.5
_FIRST_PROCESS = os.getpid()


@contextmanager
def own_accelerator(**options: Any) -> Iterator[Accelerator]:
    """Accelerate's state is global, and a notebook's `Trainer` may have set it already, or may set it later."""
    check_launcher()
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


def mind_a_fork() -> None:
    """A forked worker, as `Dataset.map` starts them, would wait for ever on the OpenMP threads of its parent."""
    if os.getpid() != _FIRST_PROCESS:
        torch.set_num_threads(1)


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
    """Turn `auto` into the launcher's choice, or else into the 16-bit format that the hardware multiplies natively."""
    if precision != "auto":
        return precision
    if launched := launched_precision():
        return launched
    if device().type == "cuda":
        if torch.cuda.is_bf16_supported(including_emulation=False):
            return "bfloat16"
        return "float16" if torch.cuda.get_device_capability() >= _FIRST_TENSOR_CORES else "float32"
    return "bfloat16" if device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16") else "float32"


def autocast(precision: Precision) -> torch.autocast:
    dtype = getattr(torch, resolve_precision(precision))
    return torch.autocast(device().type, None if dtype == torch.float32 else dtype, enabled=dtype != torch.float32)


def loss_scales(precision: Precision) -> tuple[int, ...]:
    """What to multiply a loss by, in turn, until no gradient overflows: in float16 small ones would round to 0.

    Torch's scaler has a state and skips steps. This has neither, so a resumed run still equals an unbroken one.
    """
    return (2**12, 2**6, 1) if resolve_precision(precision) == "float16" else (1,)


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN plans anew for each shape, and nearly every batch has another. Torch's other fused kernels do not."""
    before = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(before)
