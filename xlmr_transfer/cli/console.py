"""Results go to standard output; logs and the one line about a mistake go to standard error."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any, TextIO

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


def _discard(stream: TextIO) -> None:
    """Its reader has left. Python's own last flush must not complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Commentary:
    """Standard error. When its reader leaves, as in `2>&1 | head`, the work goes on without it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            _discard(self._stream)
        return len(text)


@contextmanager
def console() -> Iterator[None]:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale: JSON is UTF-8
    logger = logging.getLogger("xlmr_transfer")
    errors: Any = _Commentary(sys.stderr)
    handler = logging.StreamHandler(errors)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if is_main_process() else logging.ERROR)
    try:
        with redirect_stderr(errors):
            yield
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough of the results
        _discard(sys.stdout)
    except (UserError, OSError) as error:
        print(f"error: {error}", file=errors)
        sys.exit(1)
    except ModuleNotFoundError as error:
        print(f"error: this needs {error.name}. For the whole toolkit, run `pip install .` in a clone.", file=errors)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        logger.removeHandler(handler)
