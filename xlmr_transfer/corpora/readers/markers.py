"""Rows of a corpus that hold no word: comments, and the marks between documents."""

import re

from xlmr_transfer.corpora.readers.cells import Cells
from xlmr_transfer.corpora.readers.tagged import is_surely_a_tag

DOCUMENT_MARK = "-DOCSTART-"  # as we write it

_MARK = re.compile(r"[-_<#=* ]*doc[-_]?(start|end)(?![^\W_])|</?doc( |>|$)|#(begin|end)( document|$)", re.IGNORECASE)
_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc(?:\s+id\s*=\s*(.+))?|doc(?:ument)?_id\s*=\s*(.+))")
_METADATA = re.compile(r"#\s*(?:newdoc|newpar|[\w.]+ ?=)")


def marks_document(cells: Cells) -> bool:
    """`-DOCSTART-` in any spelling, CoNLL-U's `# newdoc`, or the `<doc>` of a vertical file."""
    line = " ".join(cells).strip()
    if "doc" not in line.lower():
        return False
    return bool(_NEW_DOCUMENT.fullmatch(line) or (not _METADATA.match(line) and any(map(_MARK.match, cells))))


def document_id(cells: Cells) -> str:
    """The one that a mark gives, if any."""
    match = _NEW_DOCUMENT.fullmatch(" ".join(cells).strip())
    return match[1] or match[2] or "" if match else ""


def is_comment(cells: Cells) -> bool:
    """`# text = ...` is one; `#Brexit B-EVT` is a word."""
    if not cells[0].startswith("#"):
        return False
    is_metadata = bool(_METADATA.match(" ".join(cells))) and (len(cells) != 2 or " " in cells[0])
    return is_metadata or not any(map(is_surely_a_tag, cells[1:]))


def is_data(cells: Cells) -> bool:
    return any(cells) and not is_comment(cells) and not marks_document(cells)
