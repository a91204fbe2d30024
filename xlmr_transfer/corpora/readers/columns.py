"""One word to a line or row: CoNLL and its relatives, CSV, TSV and xlsx."""

import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import Cells, Parser, cell_at, parsers
from xlmr_transfer.corpora.readers.documents import flattened
from xlmr_transfer.corpora.readers.features import span_reader, tag_in
from xlmr_transfer.corpora.readers.layout import Layout, find_layout, holds_whole_sentences, tag_share
from xlmr_transfer.corpora.readers.markers import document_id, is_comment, marks_document
from xlmr_transfer.corpora.readers.tables import Table, best_delimiter, read_tables
from xlmr_transfer.corpora.readers.tagged import Tagged, interpret, is_surely_a_tag, may_be_a_tag, means_outside
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import split_tag

_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # CoNLL-U's ranges and empty nodes
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}:")
_REST_OF_A_TYPE = re.compile(r"(?:[^\W\d_]|[-&/()' ])+")


def read_columns(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    tables = read_tables(path, options.encoding, partial(_dialect, path.name), notes)
    sentences = []
    for table, layout in _with_layouts(tables, options, notes):
        sentences += _read_table(table, layout, options, notes)
        if table.name != path.name:
            notes.add("sheet, read as part of the corpus", table.name)
    if not sentences:
        raise UserError(
            f"{path}: found no column of words beside one of tags such as O and B-PER. "
            "Name them with --token-column and --tag-column."
        )
    return _without_language_prefix(sentences)


def _dialect(name: str, lines: Sequence[str]) -> tuple[str, Parser]:
    ways = parsers(lines)
    tables = {mark: list(parse(lines)) for mark, parse in ways.items()}
    shares = {mark: tag_share(rows) for mark, rows in tables.items()}
    if any(shares[mark] < 0.9 * max(shares.values()) and holds_whole_sentences(rows) for mark, rows in tables.items()):
        raise _sentence_rows(name)
    delimiter = best_delimiter(shares)
    return delimiter, ways[delimiter]


def _sentence_rows(name: str) -> UserError:
    return UserError(
        f"{name} has a whole sentence's tags in one cell. Put one word on each row, or save it as JSON Lines "
        "with lists of tokens and ner_tags."
    )


def _with_layouts(tables: Sequence[Table], options: ReadOptions, notes: Notes) -> list[tuple[Table, Layout]]:
    """The tables that hold data. A legend of the tags has each once, and other columns than the sheets of data."""
    found = []
    for table in tables:
        if holds_whole_sentences(table.sample):
            raise _sentence_rows(table.name)
        if layout := find_layout(table, options):
            tags = [cell_at(cells, layout.tag) for cells in table.sample[layout.first_row :] if any(cells)]
            found.append((table, layout, len(set(tags)) == len(tags)))
        elif len(tables) > 1:
            notes.add("sheet with no tags, left out", table.name)
    shapes = {(layout.token, layout.tag) for _, layout, lists_tags in found if not lists_tags}
    kept = []
    for table, layout, lists_tags in found:
        if lists_tags and shapes and (layout.token, layout.tag) not in shapes:
            notes.add("sheet that only lists the tags, left out", table.name)
        else:
            kept.append((table, layout))
    return kept


def _read_table(table: Table, layout: Layout, options: ReadOptions, notes: Notes) -> list[Sentence]:
    tagged = _gather(table, layout, notes)
    if layout.feature and (read_spans := span_reader(tagged)):
        for item in tagged:
            item.sentence.spans = flattened(read_spans(item, table.name, notes), item.sentence.place, options, notes)
        return [item.sentence for item in tagged]
    tags = (tag for item in tagged for tag in item.tags)
    if layout.width > 3 and all(tag and not means_outside(tag) and not split_tag(tag.upper())[0] for tag in tags):
        raise UserError(f"{table.name} lists mentions without their text. Give the folder that holds both.")
    return interpret(tagged, table.name, options.scheme, notes)


def _gather(table: Table, layout: Layout, notes: Notes) -> list[Tagged]:
    tagged: list[Tagged] = []
    is_open, doc_id, sentence_id, documents = False, "", "", 0
    gap = 0  # the line of an empty row since the last word
    other_types = dict.fromkeys(layout.other_tags, "")
    for line, cells in table.numbered_rows():
        if marks_document(cells):
            documents += 1
            is_open, doc_id = False, document_id(cells) or f"{table.name}#{documents}"
            continue
        if any(cells) and _is_no_word(cells, line, table, layout, notes, inside_sentence=is_open and not gap):
            continue
        place = f"{table.name}:{line}"
        if len(cells) > layout.width:
            cells = _mend(cells, layout, table.delimiter, place, notes)
        word, tag = cell_at(cells, layout.token), tag_in(cell_at(cells, layout.tag), layout.feature)
        if not word:
            if tag:
                notes.add("tag with no word, left out", place)
            else:
                gap = line
            continue
        if table.delimiter is None and tag.startswith("="):
            raise UserError(f"{place}: the formula {tag} has no saved value. Save the workbook from a spreadsheet.")
        ids = (cell_at(cells, layout.document) or doc_id, cell_at(cells, layout.sentence) or sentence_id)
        if not is_open or ids != (doc_id, sentence_id) or (gap and not layout.ids_overrule_empty_rows):
            is_open, (doc_id, sentence_id) = True, ids
            tagged.append(Tagged(Sentence([], [], doc_id, place=place)))
        elif gap:
            notes.add("empty row inside one sentence id, left out", f"{table.name}:{gap}")
        gap = 0
        tagged[-1].sentence.tokens.append(sys.intern(word))
        tagged[-1].tags.append(sys.intern(tag))
        tagged[-1].lines.append(line)
        for column, type_before in other_types.items():
            prefix, other_types[column] = split_tag(other := cell_at(cells, column))
            opens = prefix in ("B", "S") or (other_types[column] != type_before and is_surely_a_tag(other))
            if opens and other != tag and not means_outside(other):
                notes.add(f"nested or other entity in column {column + 1}, left out (see --tag-column)", place)
    for item in tagged if documents else ():  # some corpora put the mark after each document
        item.sentence.doc_id = item.sentence.doc_id or f"{table.name}#0"
    return tagged


def _is_no_word(cells: Cells, line: int, table: Table, layout: Layout, notes: Notes, *, inside_sentence: bool) -> bool:
    if cells == layout.header:
        return True
    if is_comment(cells):
        if " " in cells[0] or len(cells) > layout.width:
            return True
        # `#Brexit` is a word even if it has lost its tag, or has a bare one that we do not know.
        tag = cell_at(cells, layout.tag)
        has_tag = len(cells) == layout.width and (means_outside(tag) or (cells[0] != "#" and tag == tag.upper()))
        if not (inside_sentence or has_tag):
            if cells[0].strip("#"):
                notes.add("row that begins with # and has no tag, left out as a comment", f"{table.name}:{line}")
            return True
        return False
    if line <= layout.first_row:
        notes.add("title or header row, left out", f"{table.name}:{line}")
    elif layout.is_conllu and _NOT_A_WORD.fullmatch(cells[0]):
        notes.add("multiword range or empty node, left out", f"{table.name}:{line}")
    else:
        return False
    return True


def _mend(cells: Cells, layout: Layout, delimiter: str | None, place: str, notes: Notes) -> Cells:
    """Put back together what holds the delimiter and was saved without quotes: `1,5`, or `B-Person Name`."""
    surplus = len(cells) - layout.width
    places = range(layout.tag, layout.tag + surplus + 1 if layout.token < layout.tag else layout.tag + 1)
    tags = (place for test in (is_surely_a_tag, may_be_a_tag) for place in places if test(cell_at(cells, place)))
    if (tag := next(tags, None)) is None:
        return cells
    shift = tag - layout.tag
    rest = " ".join(cells[tag + 1 : layout.tag + surplus + 1])
    if delimiter == " " and not means_outside(cells[tag]) and _REST_OF_A_TYPE.fullmatch(rest):
        cells = [*cells[:tag], f"{cells[tag]} {rest}", *cells[layout.tag + surplus + 1 :]]
    end = layout.token + shift + 1
    word = (delimiter or " ").join(cells[layout.token : end]).replace("\t", " ").strip(" ")
    if word != cells[layout.token]:
        notes.add("word that holds the delimiter, put back together", place)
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
