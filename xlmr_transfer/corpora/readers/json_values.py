"""From the lines of a JSON or JSON Lines file to its records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from xlmr_transfer.errors import UserError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*(\[\s*)?"[^\t]*\{|\s*[\[{]\s*$')
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def json_values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """With their numbers. One value to a line; or else one value in all, such as an array of records."""
    is_first = True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = _parse(line, name, number)
        except UserError:
            if not is_first or line.rstrip().endswith("}"):
                raise
            value = _parse("\n".join([line, *lines]), name, number)
            yield from enumerate(value if isinstance(value, list) else [value], 1)
            return
        is_array = isinstance(value, list) and not any(isinstance(item, str) for item in value)
        # The records of an array are numbered one by one, even where it is saved on one line.
        yield from enumerate(value, number) if is_array else [(number, value)]
        is_first = False


def _parse(text: str, name: str, line: int) -> Any:
    try:
        value = json.loads(text)
        if _ESCAPED_SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise UserError(f"{name}:{line + error.lineno - 1}: not JSON ({error.msg}). Mend this line.") from error
    except (UnicodeEncodeError, RecursionError) as error:
        raise UserError(f"{name}:{line}: half of a character, or nesting without end. Mend this line.") from error
    return value
