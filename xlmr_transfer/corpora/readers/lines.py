"""Bytes to text, and text to lines."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import islice
from pathlib import Path, PurePath
from typing import BinaryIO, cast

import webencodings

from xlmr_transfer.errors import UserError

_CHUNK_BYTES = 1 << 16


def _encoding_of(name: str, rules: str) -> webencodings.Encoding:
    """`rules` has encodings between commas. One after `PATTERN=` is for those files, and one alone for all others."""
    named = {pattern: label for pattern, _, label in (rule.strip().rpartition("=") for rule in rules.split(","))}
    path = PurePath(name)
    fitting = (label for pattern, label in named.items() if PurePath(pattern).parts and path.match(pattern))
    label = named.get(path.name) or next(fitting, named.get("", "utf-8"))
    try:
        return webencodings.lookup(label) or webencodings.Encoding(label, _text_codec(label))
    except LookupError:
        raise UserError(f"there is no encoding {label}. Give --encoding a name such as cp1250 or koi8-r.") from None


def _text_codec(label: str) -> codecs.CodecInfo:
    "".encode(label)  # refuses `hex` and `zlib`
    return codecs.lookup(label)


def _decode(file: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """The byte-order mark of UTF-8 or UTF-16 overrules `encoding`."""
    codec, line = _encoding_of(name, encoding), 1
    chunks = iter(lambda: cast(BufferedIOBase, file).read1(_CHUNK_BYTES), b"")  # what has come: a pipe may pause
    cure = f"--encoding {PurePath(name).name}=" if PurePath(name).suffix else "--encoding "
    try:
        # The mark of UTF-32 begins as that of UTF-16 does.
        is_wide = codec.codec_info.name.startswith("utf-32")
        texts = (
            codecs.iterdecode(chunks, codec.name) if is_wide else webencodings.iter_decode(chunks, codec, "strict")[0]
        )
        for text in texts:
            line += text.partition("\0")[0].count("\n")
            if "\0" in text:
                raise UserError(f"{name}:{line}: not text, or UTF-16 with no byte-order mark: try {cure}utf-16le.")
            yield text
    except UnicodeError as error:
        line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
        tried = getattr(error, "encoding", codec.name).replace("charmap", codec.name)
        raise UserError(f"{name}:{line}: not {tried} text. Name its code page, as in {cure}windows-1250.") from error


def lines_with_ends(file: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """The whole text, cut after each line feed."""
    pending: list[str] = []
    for text in _decode(file, name, encoding):
        *ends, rest = text.split("\n")
        if lines := [f"{end}\n" for end in ends]:
            lines[0], pending = "".join([*pending, lines[0]]), []
            yield from lines
        pending.append(rest)
    line, pending = "".join(pending), []
    if line:
        yield line


def without_ends(lines: Iterator[str]) -> Iterator[str]:
    """Lines end at LF or CRLF; at a lone CR only if the file would otherwise be one line; never at U+0085 or U+2028."""
    lines = (line.rstrip("\r\n") for line in lines)
    for first in islice(lines, 1):
        second = list(islice(lines, 1)) if "\r" in first else []
        yield from [first, *second] if second else first.split("\r")
    yield from lines


def stream_lines(file: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    return without_ends(lines_with_ends(file, name, encoding))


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
