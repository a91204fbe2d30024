"""The processes, cores and number format that the work runs on."""

import ctypes
import os
import platform
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, Literal, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm

Precision = Literal["auto", "float32", "bfloat16"]
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


@cache
def processes() -> PartialState:
    """This process's place among those that `accelerate launch` started."""
    # The other ranks wait while the main one does a stage alone, and that can take hours.
    state = PartialState(cpu=os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true", timeout=timedelta(days=1))
    launched = "ACCELERATE_MIXED_PRECISION" in os.environ
    if launched and os.environ.get("OMP_NUM_THREADS") == "1":
        # The launcher's default, which would leave all the work to one core.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))))
    return state


def card_gigabytes() -> int:
    """The memory of this machine's first CUDA card, so that its processes plan alike; 0 on any other device."""
    return round(torch.cuda.get_device_properties(0).total_memory / 2**30) if processes().device.type == "cuda" else 0


def tune_memory() -> None:
    """For the whole process. Call it before any model runs, which is when oneDNN reads its settings."""
    # oneDNN would keep 1,024 kernels, at a megabyte each. A step needs a few dozen, and the next has other shapes.
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "64")
    # glibc would hand each batch's tensors back to the kernel, only to fault them in again.
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


def resolve_precision(precision: Precision) -> Precision:
    """Turn `auto` into bfloat16 where the hardware multiplies it natively, and float32 elsewhere."""
    if precision != "auto":
        return precision
    if processes().device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = processes().device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return "bfloat16" if native else "float32"


def autocast(device: torch.device, precision: Precision) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=resolve_precision(precision) == "bfloat16")


def progress(title: str | None, **options: Any) -> tqdm:
    """A bar with the time left, on the main process only. No title, no bar."""
    hidden = not title or not processes().is_main_process
    return tqdm(desc=title, disable=hidden, dynamic_ncols=True, mininterval=1, smoothing=0.05, **options)


def share_work(work: Callable[[Job], Outcome], jobs: Sequence[Job], title: str | None) -> list[Outcome]:
    """Do each job on exactly one process, and give every process all the outcomes, in order."""
    state = processes()
    mine = range(state.process_index, len(jobs), state.num_processes)
    done = [(index, work(jobs[index])) for index in progress(title, iterable=mine, unit="batch")]
    return [outcome for _, outcome in sorted(gather_object(done), key=lambda pair: pair[0])]
