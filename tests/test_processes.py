import os
import subprocess
import sys

import pytest
import torch

from xlmr_transfer import UserError, devices
from xlmr_transfer.cli.main import make_parser
from xlmr_transfer.devices import autocast, own_accelerator, resolve_precision
from xlmr_transfer.processes import progress, thread_count

LAUNCHED = {"ACCELERATE_MIXED_PRECISION": "no", "OMP_NUM_THREADS": "1"}


def run_python(program, settings, without):
    """In a process that inherits no variable with `without` in its name."""
    environment = {name: value for name, value in os.environ.items() if without not in name} | settings
    return subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    ("environment", "threads"),
    [
        (LAUNCHED, 8),
        (LAUNCHED | {"LOCAL_WORLD_SIZE": "2"}, 4),
        (LAUNCHED | {"LOCAL_WORLD_SIZE": "16"}, 1),
        (LAUNCHED | {"OMP_NUM_THREADS": "3"}, 3),
        ({"OMP_NUM_THREADS": "1"}, 1),
    ],
)
def test_the_launchers_single_thread_is_undone_but_a_users_choice_is_not(environment, threads, monkeypatch):
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert thread_count() == threads


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "float16"])
def test_products_are_in_the_chosen_precision(precision):
    square = torch.eye(2, device=devices.device())
    with autocast(precision):
        assert (square @ square).dtype == getattr(torch, precision)


@pytest.mark.parametrize(("asked", "precision"), [("bf16", "bfloat16"), ("fp16", "float16")])
def test_the_launchers_precision_holds_unless_ours_is_given(monkeypatch, asked, precision):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", asked)
    assert (resolve_precision("auto"), resolve_precision("float32")) == (precision, "float32")
    assert resolve_precision(make_parser().parse_args(["evaluate", "model", "corpus"]).precision) == precision


@pytest.mark.parametrize(("capability", "precision"), [((6, 1), "float32"), ((7, 5), "float16"), ((8, 0), "bfloat16")])
def test_a_card_gets_the_format_that_it_has_cores_for(monkeypatch, capability, precision):
    monkeypatch.setattr(devices, "device", lambda: torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: capability >= (8, 0))
    assert resolve_precision("auto") == precision


@pytest.mark.parametrize(
    ("name", "value"), [("USE_DEEPSPEED", "true"), ("USE_FSDP", "true"), ("MIXED_PRECISION", "fp8")]
)
def test_what_the_loop_cannot_do_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(f"ACCELERATE_{name}", value)
    with pytest.raises(UserError, match=r"(DeepSpeed|FSDP|fp8) is not supported"), own_accelerator():
        pass


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch was built without oneDNN")
@pytest.mark.parametrize(("call", "compiled"), [("", 100), ("tune_process()", 101)])
def test_a_tuned_process_forgets_old_kernels(call, compiled):
    program = f"import torch\nfrom xlmr_transfer.processes import tune_process\n{call}\n"
    program += "for rows in [*range(1, 101), 1]: torch.ones(rows, 8).to_mkldnn().relu()"
    log = run_python(program, {"ONEDNN_VERBOSE": "profile_create"}, without="CACHE_CAPACITY")
    assert log.stdout.count("create:cache_miss,cpu,eltwise") == compiled


@pytest.mark.skipif(sys.platform != "linux", reason="only there is torch's OpenMP that of GNU")
@pytest.mark.parametrize(
    ("asked", "spins"), [({}, 10_000), ({"GOMP_SPINCOUNT": "7"}, 7), ({"OMP_WAIT_POLICY": "PASSIVE"}, 0)]
)
def test_threads_soon_stop_spinning_unless_the_user_chose(asked, spins):
    program = "from xlmr_transfer.processes import tune_process\ntune_process()\nimport torch"
    log = run_python(program, asked | {"OMP_DISPLAY_ENV": "verbose"}, without="OMP_")
    assert f"GOMP_SPINCOUNT = '{spins}'" in log.stderr


@pytest.mark.parametrize(
    ("is_terminal", "leave", "is_shown"), [(True, False, True), (False, True, True), (False, False, False)]
)
def test_a_bar_that_would_be_wiped_stays_out_of_a_log(is_terminal, leave, is_shown, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert list(progress("reading", iterable=range(2), leave=leave)) == [0, 1]
    assert bool(capsys.readouterr().err) == is_shown
