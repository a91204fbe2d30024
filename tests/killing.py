"""Runs in a process of their own, which can be killed at a chosen point."""

import multiprocessing
import os
import signal
from itertools import count
from pkgutil import resolve_name

from xlmr_transfer import TransferConfig, transfer

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["xlmr_transfer.experiments.methods.wechsel", "xlmr_transfer.experiments.comparison.run_folder"]
)


def _run(settings, point):
    resolve_name("xlmr_transfer.training.loop").CHECKPOINT_SECONDS = 0
    if point:
        owner, name, fatal_call = resolve_name(point[0]), point[1], point[2]
        function, calls = getattr(owner, name), count(1)

        def then_die(*arguments, **options):
            result = function(*arguments, **options)
            if next(calls) == fatal_call:
                os.kill(os.getpid(), signal.SIGKILL)
            return result

        setattr(owner, name, then_die)
    transfer(TransferConfig(**settings))


def exit_status(settings, point=None):
    """`point` is a module or class, a function in it, and the call after which the process gets SIGKILL."""
    process = _CONTEXT.Process(target=_run, args=(settings, point))
    process.start()
    process.join(300)
    process.kill()
    return process.exitcode
