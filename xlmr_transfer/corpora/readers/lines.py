"""Bytes to text, and text to lines."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import webencodings

from xlmr_transfer.errors import UserError

_CHUNK_BYTES = 1 << 16


def _decode(file: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """A byte-order mark overrules `encoding`."""
    if webencodings.lookup(encoding) is None:
        raise UserError(f"there is no encoding {encoding}. Give --encoding a name such as windows-1250 or koi8-r.")
    line = 1
    try:
        chunks = iter(lambda: file.readline(_CHUNK_BYTES), b"")
        for text in webencodings.iter_decode(chunks, encoding, errors="strict")[0]:
            if "\0" in text:
                raise UserError(f"{name}:{line}: not text, or UTF-16 with no byte-order mark: try --encoding utf-16le.")
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        raise UserError(
            f"{name}:{line}: not {error.encoding} text. Name its code page, as in --encoding windows-1250."
        ) from error


def _at_line_feeds(texts: Iterator[str]) -> Iterator[str]:
    pending: list[str] = []
    for text in texts:
        *ends, rest = text.split("\n")
        for end in ends:
            line, pending = "".join([*pending, end]), []
            yield line.rstrip("\r")
        pending.append(rest)
    line, pending = "".join(pending).removesuffix("\r"), []
    if line:
        yield line


def stream_lines(file: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """Lines end at LF or CRLF; at a lone CR only if the file would otherwise be one line; never at U+0085 or U+2028."""
    lines = _at_line_feeds(_decode(file, name, encoding))
    for first in islice(lines, 1):
        second = list(islice(lines, 1)) if "\r" in first else []
        yield from [first, *second] if second else first.split("\r")
    yield from lines


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    with path.open("rb") as file:
        yield from stream_lines(file, str(path), encoding)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """The file's text with its line ends as they are, for offsets to point into."""
    with path.open("rb") as file:
        return "".join(_decode(file, str(path), encoding))


def visible_files(folder: Path) -> list[Path]:
    """All files below a folder, in order, less the hidden ones that systems and editors leave."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
    )
