"""The processes that `accelerate launch` started, and their cores. One process alone needs no torch for this."""

import ctypes
import gc
import os
import platform
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, Literal, TypeVar

from tqdm.auto import tqdm

from xlmr_transfer.errors import UserError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def launched_precision() -> Literal["bfloat16", "float16"] | None:
    """That of `--mixed_precision`. Its `no` says nothing, since the launcher also sets that when it is not given."""
    asked = os.environ.get("ACCELERATE_MIXED_PRECISION", "no").lower()
    return "bfloat16" if asked == "bf16" else "float16" if asked == "fp16" else None


def check_launcher() -> None:
    """Checkpoints and edits of embeddings need all the weights on each process, in torch's own layers."""
    for engine, title in {"DEEPSPEED": "DeepSpeed", "FSDP": "FSDP", "MEGATRON_LM": "Megatron-LM"}.items():
        if os.environ.get(f"ACCELERATE_USE_{engine}", "").lower() == "true":
            raise UserError(f"{title} is not supported. Turn it off in the launcher's flags and `accelerate config`.")
    if os.environ.get("ACCELERATE_MIXED_PRECISION", "").lower() == "fp8":
        raise UserError("fp8 is not supported. Give `accelerate launch` --mixed_precision bf16.")


def process_group() -> Any:
    """Accelerate's state of several processes. The first call joins them."""
    from accelerate import PartialState

    check_launcher()
    # The other ranks wait while the main one does a stage alone, and that can take hours.
    return PartialState(cpu=os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true", timeout=timedelta(days=1))


def wait_for_everyone() -> None:
    if process_count() > 1:
        process_group().wait_for_everyone()


def thread_count() -> int:
    """`OMP_NUM_THREADS`, unless it is the launcher's default of 1; or else this process's share of the cores."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit() and not (asked == "1" and "ACCELERATE_MIXED_PRECISION" in os.environ):
        return max(1, int(asked))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))


def tune_process() -> None:
    """Only for a program that owns its process, as the command line does, and before it loads torch."""
    if "OMP_NUM_THREADS" in os.environ:
        os.environ["OMP_NUM_THREADS"] = str(thread_count())
    # OpenMP's threads would spin 300,000 times for one that another program keeps off its core, at every operation.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    # oneDNN would keep 1,024 kernels, at a megabyte each. A step needs a few dozen, and the next has other shapes.
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "64")
    gc.set_threshold(100_000)  # at Python's 700 objects, it walks the libraries and the vocabulary again and again
    # glibc would hand each batch's tensors back to the kernel, only to fault them in again.
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


def progress(title: str | None, *, leave: bool = True, **options: Any) -> tqdm:
    """A bar with the time left, on the main process only. No title, no bar."""
    hidden = not title or not is_main_process()
    disable = hidden or (False if leave else None)  # None spares a log, where a bar that is wiped leaves blank lines
    return tqdm(desc=title, disable=disable, leave=leave, dynamic_ncols=True, mininterval=1, smoothing=0.05, **options)


def share_work(work: Callable[[Job], Outcome], jobs: Sequence[Job], title: str | None) -> list[Outcome]:
    """Do each job on exactly one process, and give every process all the outcomes, in order."""
    mine = range(process_group().process_index if process_count() > 1 else 0, len(jobs), process_count())
    done = [(index, work(jobs[index])) for index in progress(title, iterable=mine, unit="batch", leave=False, delay=1)]
    if process_count() > 1:
        from accelerate.utils import gather_object

        done = sorted(gather_object(done), key=lambda pair: pair[0])
    return [outcome for _, outcome in done]
