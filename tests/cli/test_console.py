import os
import subprocess
import sys

import pytest

PROGRAM = """
import logging, pathlib, sys
from xlmr_transfer import UserError
from xlmr_transfer.cli.console import console, show
from xlmr_transfer.processes import progress

with console():
    for step in progress("training", iterable=range(3)):
        logging.getLogger("xlmr_transfer").info("a step")
    pathlib.Path(sys.argv[1]).touch()
    if sys.argv[2] == "1":
        raise UserError("a mistake")
    show("the scores")
"""


@pytest.mark.parametrize("status", [0, 1])
def test_work_goes_on_to_its_true_status_when_nobody_reads_its_progress(tmp_path, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, tmp_path / "model", str(status)], stdout=writer, stderr=writer
    )
    os.close(writer)
    assert done.returncode == status and (tmp_path / "model").exists()
