"""A text file, and a file of mentions with their offsets in it: SlavicNER's `.tsv` or brat's `.ann`."""

import re
from collections.abc import Iterator
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.offsets import Annotated, Mention, settle_offsets
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.readers.lines import read_lines, read_text
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError

_SLAVICNER = re.compile(r"(?P<edges>\d+\t\d+)\t(?P<mention>[^\t]*)\t[^\t]*\t(?P<type>[^\t]+)(\t(?P<id>[^\t]*))?")
_BRAT = re.compile(r"T\S*\s+(?P<type>\S+) (?P<edges>\d+ \d+(;\d+ \d+)*)\s(?P<mention>.*)")
_MEANT_AS_SPAN = re.compile(r"^\s*T\d|\d\D\d")
_BRAT_NON_ENTITY = re.compile(r"[RENAM#*]\d*\s")


def _twin(path: Path, suffix: str) -> Path | None:
    """The file of the same name with this suffix, which Windows programs may write in capitals."""
    spellings = (suffix.upper(), suffix) if path.suffix.isupper() else (suffix, suffix.upper())
    return next((twin for twin in map(path.with_suffix, spellings) if twin.is_file()), None)


def brat_beside(text: Path) -> Path | None:
    return _twin(text, ".ann") if text.suffix.lower() == ".txt" else None


def text_beside(labels: Path) -> Path | None:
    """The text that a standoff file points into: in the same folder, or under `raw/` for `ner/`."""
    parts = labels.absolute().parts
    mirrors = [Path(*parts[:depth], "raw", *parts[depth + 1 :]) for depth, part in enumerate(parts) if part == "ner"]
    return next(filter(None, (_twin(path, ".txt") for path in [Path(*parts), *mirrors])), None)


def is_standoff(path: Path, encoding: str) -> bool:
    if path.suffix.lower() != ".tsv" or text_beside(path) is None:
        return path.suffix.lower() == ".ann"
    first = next((line.strip() for line in read_lines(path, encoding) if line.strip()), None)
    return first is None or bool(_SLAVICNER.fullmatch(first))


def read_standoff(text: Path, labels: Path, doc_id: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    return read_document(standoff_document(text, labels, doc_id, options, notes), options, notes)


def standoff_document(text: Path, labels: Path, doc_id: str, options: ReadOptions, notes: Notes) -> Document:
    annotated = Annotated(read_text(text, options.encoding), list(_mentions(labels, options.encoding, notes)))
    (spans,) = settle_offsets([annotated], options.offsets)
    return Document(annotated.text, spans, doc_id, labels.name)


def _mentions(labels: Path, encoding: str, notes: Notes) -> Iterator[Mention]:
    is_brat = labels.suffix.lower() == ".ann"
    for number, line in enumerate(read_lines(labels, encoding), 1):
        if match := (_BRAT if is_brat else _SLAVICNER).fullmatch(line.strip()):
            edges = [int(edge) for edge in re.split(r"\D", match["edges"])]
            if len(edges) > 2:
                notes.add("span with a gap, read from its start to its end", f"{labels.name}:{number}")
            entity_id = match.groupdict().get("id") or ""
            yield Mention(edges, match["type"], f"{labels}:{number}", match["mention"], entity_id)
        elif is_brat and _BRAT_NON_ENTITY.match(line):
            notes.add("relation, attribute or note, left out", f"{labels.name}:{number}")
        elif line.strip() and not _MEANT_AS_SPAN.search(line):
            notes.add("line of text with no offsets, left out", f"{labels.name}:{number}")
        elif line.strip():
            shape = "T1, then `PER 0 4`, then the mention" if is_brat else "start, end, mention, lemma, type and id"
            raise UserError(f"{labels}:{number}: expected {shape}, between tabs.")
