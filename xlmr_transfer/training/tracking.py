"""Logging training to the experiment trackers that Accelerate knows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from accelerate.tracking import LOGGER_TYPE_TO_CLASS, get_available_trackers

from xlmr_transfer.devices import own_accelerator
from xlmr_transfer.errors import UserError

Track = Callable[[dict[str, float]], None]


@contextmanager
def tracking(names: Sequence[str], folder: Path) -> Iterator[Track | None]:
    """One tracked run for all the stages. Trackers that write files put them in `folder/logs`."""
    if not names:
        yield None
        return
    for name in names:
        if name not in LOGGER_TYPE_TO_CLASS:
            raise UserError(f"there is no tracker {name}. Give --log-with some of {', '.join(LOGGER_TYPE_TO_CLASS)}.")
        if name not in map(str, get_available_trackers()):  # Accelerate would leave it out in silence
            raise UserError(f"--log-with {name} needs its package: pip install {name}")
    with own_accelerator(log_with=list(names), project_dir=folder / "logs") as accelerator:
        accelerator.init_trackers("xlmr_transfer")
        steps = count()
        try:
            yield lambda values: accelerator.log(values, step=next(steps))
        finally:
            for tracker in accelerator.trackers:  # `end_training` would also part the processes
                tracker.finish()
