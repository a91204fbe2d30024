"""Bytes to text, and text to lines."""

import re
from pathlib import Path

import webencodings

from xlmr_transfer.errors import UserError

# Not `str.splitlines`, which also breaks at U+0085 and U+2028.
_NEWLINE = re.compile(r"\r\n|\n|\r")


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The file's text, with its line ends as they are. A byte-order mark overrules `encoding`."""
    try:
        return webencodings.decode(path.read_bytes(), encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path}:{line}: not {error.encoding} text. Name its code page, as in --encoding windows-1250."
        ) from error


def split_lines(text: str) -> list[str]:
    lines = _NEWLINE.split(text)
    return lines if lines[-1] else lines[:-1]


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    return split_lines(read_text(path, encoding))
