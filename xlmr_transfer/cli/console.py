"""Results go to standard output; logs and the one line about a mistake go to standard error."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from xlmr_transfer.errors import UserError


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def console() -> Iterator[None]:
    logger = logging.getLogger("xlmr_transfer")
    handler = logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if is_main_process() else logging.ERROR)
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough; Python's own last flush must not complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        logger.removeHandler(handler)
