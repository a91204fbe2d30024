"""Corpora as text: tags are IOB2 strings."""

import re
from collections.abc import Iterator

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import quoted_by_a_spreadsheet
from xlmr_transfer.corpora.readers.layout import DOCUMENT_MARK
from xlmr_transfer.corpora.rows import Splits, optional_cells
from xlmr_transfer.files import json_text


def jsonl_lines(splits: Splits) -> Iterator[str]:
    """Loses nothing. Where there are several splits, each row names its own."""
    for split, sentences in splits.items():
        for row in sentences:
            record = {"id": row.id, "doc_id": row.doc_id, "lang": row.lang, "tokens": row.tokens, "ner_tags": row.tags}
            extra = optional_cells(row) | {"split": split if len(splits) > 1 else None}
            yield json_text(record | {key: value for key, value in extra.items() if value is not None}) + "\n"


def conll_lines(splits: Splits, notes: Notes) -> Iterator[str]:
    """Word, tab, tag; an empty line after each sentence; `-DOCSTART-` where sentences form documents."""
    sentences = [sentence for split in splits.values() for sentence in split]
    if len(splits) > 1:
        notes.add("split, written one after another since CoNLL cannot name them (see @SPLIT)", "", len(splits))
    has_documents = len({(row.lang, row.doc_id) for row in sentences}) < len(sentences)
    # Words that a reader would take for a spreadsheet's quoting are quoted once more.
    must_quote = quoted_by_a_spreadsheet(word for row in sentences for word in row.tokens)
    document = None
    for row in sentences:
        if has_documents and document != (document := (row.lang, row.doc_id)):
            yield f"{DOCUMENT_MARK}\tO\n\n"
        for word, tag in zip(row.tokens, row.tags, strict=True):
            fitted = re.sub(r"[\t\r\n\0]", " ", word).strip(" ") or "_"
            if fitted != word:
                notes.add("word that is empty or holds a tab or line end, changed to fit a column", row.place)
            if must_quote and '"' in fitted:
                fitted = '"' + fitted.replace('"', '""') + '"'
            yield f"{fitted}\t{tag}\n"
        yield "\n"
