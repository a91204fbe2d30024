"""Links as text: one line of zero-based `i-j` for each sentence pair."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.digests import file_digest
from xlmr_transfer.errors import UserError
from xlmr_transfer.projection.aligners.links import Aligner, Link, count_pairs, word_counts

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def pharaoh_line(links: Iterable[Link]) -> str:
    return " ".join([f"{source}-{target}" for source, target, _ in links])


class PharaohAligner(Aligner):
    """The links in another tool's file, each with probability 1."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise UserError(f"{path} is not a file. Give a file with one line of i-j links for each sentence pair.")

    @property
    def identity(self) -> dict[str, Any]:
        return {"method": "pharaoh", "sha256": file_digest(self.path)}

    def align(self, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterator[list[Link]]:
        pairs = count_pairs(source, target)
        # First, because after a lost line the indices go out of range, and that error would mislead.
        lines = max((n for n, line in enumerate(read_lines(self.path), 1) if n <= pairs or line.strip()), default=0)
        if lines != pairs:
            raise UserError(
                f"{self.path}:{min(lines, pairs) + 1}: {lines:,} lines of links for {pairs:,} sentence pairs. "
                "Give one line for each pair, an empty one where it has no links."
            )
        rows = zip(read_lines(self.path), word_counts(source), word_counts(target), strict=False)
        for number, (line, source_words, target_words) in enumerate(rows, 1):
            yield _parse(line, f"{self.path}:{number}", int(source_words), int(target_words))


def _parse(line: str, place: str, source_words: int, target_words: int) -> list[Link]:
    links = set()
    for text in line.split():
        if not (match := _LINK.fullmatch(text)):
            raise UserError(f"{place}: {text[:40]!r} is not a link. Write links as in 0-0 1-2.")
        link = Link(int(match[1]), int(match[2]), 1.0)
        if link.source >= source_words or link.target >= target_words:
            raise UserError(
                f"{place}: the link {text} is outside a pair of {source_words} and {target_words} words. "
                "Count from 0, source first, and give the text split as that tool saw it, with --pretokenized."
            )
        links.add(link)
    return sorted(links)
