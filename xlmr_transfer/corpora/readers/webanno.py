"""WebAnno TSV 3, as INCEpTION exports it: a word to a row, and a column for each feature of each layer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.offsets import UTF_16, counted_as
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import Span

_FORMAT_MARK = "#FORMAT=WebAnno TSV 3"
_SPAN_LAYER = "#T_SP="
_BUILT_IN_LAYERS = ("de.tudarmstadt.", "org.dkpro.")
_ROW = re.compile(r"(?P<sentence>\d+)-\d+(?P<part>\.\d+)?\t(?P<start>\d+)-(?P<end>\d+)\t(?P<word>[^\t]+)(\t.*)?")
_VALUE = re.compile(r"(?P<type>(?:\\.|[^\\|\[])+)(?:\[(?P<id>\d+)\])?")
_ESCAPED = re.compile(r"\\([][\\|_;*]|->)")


def is_webanno(path: Path, encoding: str) -> bool:
    lines = read_lines(path, encoding) if path.suffix.lower() in (".tsv", ".tsv3", ".txt") and path.is_file() else []
    return next((line for line in lines if line.strip()), "").lstrip().startswith(_FORMAT_MARK)


def read_webanno(path: Path, doc_id: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    """Its own words and sentences are kept."""
    lines = [re.sub(r" *\t *", "\t", line).strip(" \t") for line in read_lines(path, options.encoding)]
    column = _entity_column(lines, path, options.tag_column)
    pieces: list[str] = []
    sentences: dict[str, list[tuple[int, int]]] = defaultdict(list)
    spans: dict[str, Span] = {}
    word, word_start, word_end, length = "", 0, 0, 0
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#"):
            continue
        row, cells = _ROW.fullmatch(line), line.split("\t")
        if row is None or len(cells) <= (column or 0):
            raise UserError(f"{path}:{number}: expected `1-1`, `0-4`, the word and a cell for each feature, by tabs.")
        if row["part"]:  # of the word before it
            offsets = counted_as(UTF_16, word).values()
            start, end = (
                length - len(word) + sum(offset < int(edge) - word_start for offset in offsets)
                for edge in row.group("start", "end")
            )
        else:
            word = _ESCAPED.sub(r"\1", row["word"])
            pieces.append(word if int(row["start"]) == word_end else f" {word}")
            word_start, word_end, length = int(row["start"]), int(row["end"]), length + len(pieces[-1])
            start, end = length - len(word), length
            sentences[row["sentence"]].append((start, end))
        for value in _VALUE.finditer(cells[column]) if column and cells[column] != "_" else ():
            # The rows of one span share a number in brackets.
            key = value["id"] or f"{number}:{value.start()}"
            if key not in spans and value["type"] == "*":
                notes.add("span with no type, left out", f"{path.name}:{number}")
            begun = spans.get(key, Span(start, end, value["type"]))
            spans[key] = begun._replace(start=min(start, begun.start), end=max(end, begun.end))
    typed = [span._replace(type=_ESCAPED.sub(r"\1", span.type)) for span in spans.values() if span.type != "*"]
    return read_document(Document("".join(pieces), typed, doc_id, path.name, list(sentences.values())), options, notes)


def _entity_column(lines: Sequence[str], path: Path, chosen: str | int | None) -> int | None:
    """None where nothing is annotated: an export names only the layers that the document uses."""
    layers = [line.removeprefix(_SPAN_LAYER).split("|") for line in lines if line.startswith(_SPAN_LAYER)]
    features = [(layer, feature) for layer, *own in layers for feature in own or [""]]
    names = {column: f"{layer.split('.')[-1]}.{feature}" for column, (layer, feature) in enumerate(features, 3)}
    if chosen is not None:
        found = [column for column, name in names.items() if str(chosen) in (name, *name.split("."), str(column + 1))]
    else:
        custom = [column for column, (layer, _) in enumerate(features, 3) if not layer.startswith(_BUILT_IN_LAYERS)]
        found = [column for column, name in names.items() if name == "NamedEntity.value"] or custom
    if len(found) > 1 or (names and chosen is not None and not found):
        raise UserError(
            f"{path}: name the feature that holds the types with --tag-column: {', '.join(names.values())}."
        )
    return next(iter(found), None)
