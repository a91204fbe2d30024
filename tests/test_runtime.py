import os

import pytest
import torch

from xlmr_transfer.runtime import autocast, processes

LAUNCHED = {"ACCELERATE_MIXED_PRECISION": "no", "OMP_NUM_THREADS": "1"}


@pytest.mark.parametrize(
    ("environment", "threads"),
    [
        (LAUNCHED, [8]),
        (LAUNCHED | {"LOCAL_WORLD_SIZE": "2"}, [4]),
        (LAUNCHED | {"LOCAL_WORLD_SIZE": "16"}, [1]),
        (LAUNCHED | {"OMP_NUM_THREADS": "3"}, []),
        ({"OMP_NUM_THREADS": "1"}, []),
    ],
)
def test_the_launchers_single_thread_is_undone_but_a_users_choice_is_not(environment, threads, monkeypatch):
    processes()  # Accelerate's state is global: settle it under the real environment
    asked = []
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    processes.__wrapped__()
    monkeypatch.undo()
    assert asked == threads


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_products_are_in_the_chosen_precision(precision):
    with autocast(torch.device("cpu"), precision):
        assert (torch.eye(2) @ torch.eye(2)).dtype == getattr(torch, precision)
