"""One word to a line or row: CoNLL and its relatives, CSV, TSV and xlsx."""

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import Cells, read_sheets, splitters
from xlmr_transfer.corpora.readers.layout import (
    DOCUMENT_MARK,
    Layout,
    cell_at,
    find_layout,
    holds_whole_sentences,
    is_comment,
    tag_in,
    tag_share,
)
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.readers.tagged import Tagged, interpret, is_surely_a_tag
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import OUTSIDE, split_tag

_SAMPLE_ROWS = 5000
_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.+))?")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's ranges and empty nodes
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}:")


def read_columns(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    sentences = (
        _read_workbook(path, options, notes) if path.suffix.lower() == ".xlsx" else _read_text(path, options, notes)
    )
    if not sentences:
        raise UserError(
            f"{path}: found no column of words beside one of tags such as O and B-PER. "
            "Name them with --token-column and --tag-column."
        )
    return _without_language_prefix(sentences)


def _read_text(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    lines = read_lines(path, options.encoding)
    sample = list(islice(lines, _SAMPLE_ROWS))
    ways = splitters(sample)
    tables = {mark: list(map(split, sample)) for mark, split in ways.items()}
    shares = {mark: tag_share(rows) for mark, rows in tables.items()}
    if any(shares[mark] < 0.9 * max(shares.values()) and holds_whole_sentences(rows) for mark, rows in tables.items()):
        raise _sentence_rows(path.name)
    delimiter = max(shares, key=shares.__getitem__)
    if "\t" in ways and shares["\t"] >= 0.9 * shares[delimiter]:
        delimiter = "\t"
    return _read_table(tables[delimiter], map(ways[delimiter], lines), delimiter, path.name, options, notes)


def _read_workbook(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    sheets = [(title, rows) for title, rows in read_sheets(path) if any(map(any, rows))]
    sentences = []
    for title, rows in sheets:
        name = f"{path.name}[{title}]" if len(sheets) > 1 else path.name
        sentences += (found := _read_table(rows[:_SAMPLE_ROWS], rows[_SAMPLE_ROWS:], "\t", name, options, notes))
        if not found:
            notes.add("sheet with no tags, left out", name)
    return sentences


def _read_table(
    sample: Sequence[Cells], rest: Iterable[Cells], delimiter: str, name: str, options: ReadOptions, notes: Notes
) -> list[Sentence]:
    if holds_whole_sentences(sample):
        raise _sentence_rows(name)
    layout = find_layout(sample, name, options)
    if layout is None:
        return []
    notes.spare_tag_columns = max(notes.spare_tag_columns, len(layout.other_tags))
    tagged = _gather(chain(sample, rest), layout, delimiter, name, notes)
    if layout.width > 3 and all(tag and not split_tag(tag.upper())[0] for item in tagged for tag in item.tags):
        raise UserError(f"{name} lists mentions without their text. Give the folder that holds both.")
    return interpret(tagged, name, options.scheme, notes)


def _sentence_rows(name: str) -> UserError:
    return UserError(
        f"{name} has a whole sentence's tags in one cell. Put one word on each row, or save it as JSON Lines "
        "with lists of tokens and ner_tags."
    )


def _is_hashtag(cells: Cells, layout: Layout, *, inside_sentence: bool) -> bool:
    """`#Brexit` is a word even if it has lost its tag, or has a bare one that we do not know."""
    if " " in cells[0] or len(cells) > layout.width:
        return False
    tag = cell_at(cells, layout.tag)
    return inside_sentence or (len(cells) == layout.width and cells[0] != "#" and (not tag or tag.isupper()))


def _gather(rows: Iterable[Cells], layout: Layout, delimiter: str, name: str, notes: Notes) -> list[Tagged]:
    tagged: list[Tagged] = []
    is_open, doc_id, sentence_id, documents = False, "", "", 0
    for line, cells in enumerate(rows, 1):
        if not any(cells):
            is_open = False
            continue
        new_document = cells[0].startswith("#") and _NEW_DOCUMENT.fullmatch(" ".join(cells).strip())
        if new_document or DOCUMENT_MARK in cells:
            documents += 1
            is_open, doc_id = False, (new_document and new_document[1]) or f"{name}#{documents}"
            continue
        if (is_comment(cells) and not _is_hashtag(cells, layout, inside_sentence=is_open)) or cells == layout.header:
            continue
        if line <= layout.first_row:
            notes.add("title or header row, left out", f"{name}:{line}")
            continue
        if layout.width >= 10 and layout.token == 1 and _NOT_A_WORD.fullmatch(cells[0]):
            notes.add("multiword range or empty node, left out", f"{name}:{line}")
            continue
        cells = _mend(cells, layout, delimiter)
        word, tag = cell_at(cells, layout.token), tag_in(cell_at(cells, layout.tag))
        if not word:
            if tag:
                notes.add("tag with no word, left out", f"{name}:{line}")
            is_open = is_open and bool(tag)
            continue
        ids = (cell_at(cells, layout.document) or doc_id, cell_at(cells, layout.sentence) or sentence_id)
        if not is_open or ids != (doc_id, sentence_id):
            is_open, (doc_id, sentence_id) = True, ids
            tagged.append(Tagged(Sentence([], [], doc_id, place=f"{name}:{line}")))
        tagged[-1].sentence.tokens.append(sys.intern(word))
        tagged[-1].tags.append(sys.intern(tag))
        tagged[-1].lines.append(line)
        for column in layout.other_tags:
            if (other := cell_at(cells, column)) != tag and split_tag(other)[0] in ("B", "S"):
                notes.add(
                    f"nested or other entity in column {column + 1}, left out (see --tag-column)", f"{name}:{line}"
                )
    for item in tagged if documents else ():  # some corpora put the mark after each document
        item.sentence.doc_id = item.sentence.doc_id or f"{name}#0"
    return tagged


def _mend(cells: Cells, layout: Layout, delimiter: str) -> Cells:
    """Put back together a word that holds the delimiter and was saved without quotes, such as `1,5`."""
    surplus = len(cells) - layout.width
    if surplus <= 0 or layout.token > layout.tag or cell_at(cells, layout.tag) == OUTSIDE:
        return cells
    if not is_surely_a_tag(cells[layout.tag + surplus]) or is_surely_a_tag(cells[layout.tag]):
        return cells
    end = layout.token + surplus + 1
    word = delimiter.join(cells[layout.token : end]).replace("\t", " ").strip(" ")
    return [*cells[: layout.token], word, *cells[end:]]


def _without_language_prefix(sentences: list[Sentence]) -> list[Sentence]:
    """WikiANN writes `en:` before every word."""
    prefix = _LANGUAGE_PREFIX.match(sentences[0].tokens[0])
    words = (word for sentence in sentences for word in sentence.tokens)
    if prefix and len(sentences[0].tokens) > 1 and all(word.startswith(prefix[0]) for word in words):
        for sentence in sentences:
            sentence.tokens = [word.removeprefix(prefix[0]) for word in sentence.tokens]
            sentence.lang = prefix[0][:-1]
    return sentences
