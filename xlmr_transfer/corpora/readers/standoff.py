"""A text file, and beside it a file of mentions with their offsets."""

from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.documents import read_document
from xlmr_transfer.corpora.readers.lines import read_lines, read_text
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import Span


def read_slavicner(root: Path, raw: Path, notes: Notes) -> list[Sentence]:
    """One document: `raw/.../X.txt` with `ner/.../X.tsv` (start, end, mention, lemma, type, id)."""
    name = raw.relative_to(root / "raw")
    labels = root / "ner" / name.with_suffix(".tsv")
    text = read_text(raw)
    mentions = []
    for number, line in enumerate(read_lines(labels), 1):
        start, end, mention, _, type_, entity_id = line.split("\t")
        if text[int(start) : int(end)] != mention:
            raise UserError(f"{labels}:{number}: {mention!r} is not at these offsets of {raw.name}.")
        mentions.append(Span(int(start), int(end), type_, entity_id))
    return read_document(text, mentions, name.as_posix(), labels.name, notes)
