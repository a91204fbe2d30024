"""Results go to standard output; logs and the one line about a mistake go to standard error."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.processes import is_main_process, tune_process


def show(result: str) -> None:
    if is_main_process():
        print(result)


def print_scores(scores: dict[str, Any], *, as_json: bool) -> None:
    from xlmr_transfer.scoring.results import markdown

    if as_json:
        print(json.dumps(scores, ensure_ascii=False))
        return
    rows = [
        [name, *(f"{100 * row[column]:.1f}" for column in ("precision", "recall", "f1")), str(row["support"])]
        for name, row in ([*scores["types"].items(), ("all", scores)] if "f1" in scores else scores.items())
    ]
    print(markdown([["", "precision", "recall", "F1", "support"], *rows]))


@contextmanager
def console() -> Iterator[None]:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale: JSON is UTF-8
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
