"""Which column of a table holds the words, which the tags, and where its data begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from xlmr_transfer.corpora.readers.cells import Cells
from xlmr_transfer.corpora.readers.tagged import is_surely_a_tag
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import OUTSIDE, split_tag

TOKEN_NAMES = ("tokens", "token", "words", "word", "form")
TAG_NAMES = ("ner_tags", "ner_tag", "ner", "ne", "tags", "tag", "labels", "label", "entity", "iob", "bio")
DOCUMENT_MARK = "-DOCSTART-"
_SENTENCE_NAMES = ("sentence_id", "sent_id", "sentence", "sent", "sentence_idx")
_DOCUMENT_NAMES = ("doc_id", "document_id", "document", "doc")
_CHUNK_TYPES = frozenset(("NP", "VP", "PP", "NC", "VC", "PC"))
_FEATURE = re.compile(r"(?:^|\|)(?:ne|ner|name|entity)=([^|]*)", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[-.]\d+)?")
_METADATA = re.compile(r"#\s*(?:newdoc|newpar|[\w.]+ ?=)")


def tag_in(cell: str) -> str:
    """A cell's tag. CoNLL-U writes `_` for none, and may keep it among other features, as in `NE=B-PER`."""
    if "=" in cell:
        return feature[1] if (feature := _FEATURE.search(cell)) else OUTSIDE
    return OUTSIDE if cell == "_" else cell.strip()


def cell_at(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def is_comment(cells: Cells) -> bool:
    """`# text = ...` is one; `#Brexit B-EVT` is a word."""
    if not cells[0].startswith("#"):
        return False
    is_metadata = bool(_METADATA.match(" ".join(cells))) and (len(cells) != 2 or " " in cells[0])
    return is_metadata or not any(map(is_surely_a_tag, cells[1:]))


def _data_rows(rows: Sequence[Cells]) -> list[Cells]:
    return [cells for cells in rows if any(cells) and not is_comment(cells) and DOCUMENT_MARK not in cells]


def tag_share(rows: Sequence[Cells]) -> float:
    """The share of rows that hold a tag beside something else: high if the lines were split rightly."""
    data = _data_rows(rows)
    return sum(len(cells) > 1 and any(is_surely_a_tag(tag_in(cell)) for cell in cells) for cells in data) / (
        len(data) or 1
    )


@dataclass(frozen=True)
class Layout:
    token: int
    tag: int
    width: int
    first_row: int  # those above are titles and the header
    header: Cells
    sentence: int | None
    document: int | None
    other_tags: list[int]  # such as GermEval's nested level


def find_layout(rows: Sequence[Cells], name: str, options: ReadOptions) -> Layout | None:
    """From the first rows of a table. None if no column holds tags."""
    data = _data_rows(rows)
    if not data:
        return None
    width = Counter(map(len, [cells for cells in data if len(cells) > 1] or data)).most_common(1)[0][0]
    columns = [[cell_at(cells, column) for cells in data] for column in range(width)]
    candidates = _tag_columns(columns)
    header = _find_header(data, candidates, options)
    names = [re.sub(r"\W+", "_", cell.lower()).strip("_") for cell in header]

    def named(wanted: Sequence[str]) -> list[int]:
        return [names.index(name) for name in wanted if name in names]

    def chosen(choice: str | int | None, flag: str) -> list[int]:
        if choice is None:
            return []
        if str(choice).isdigit() and 1 <= int(choice) <= max(map(len, data)):
            return [int(choice) - 1]
        if found := [column for column, cell in enumerate(header) if cell.lower() == str(choice).lower()]:
            return found
        raise UserError(f"{name} has no column {choice}. Give {flag} a name in its header, or 1 to {width}.")

    tags = chosen(options.tag_column, "--tag-column") or [c for c in named(TAG_NAMES) if c in candidates] or candidates
    if not tags:
        return None
    tag = tags[0]
    first = data[data.index(header) + 1 :][:1] if header else [_first_data_row(data, tag)]
    if not first:
        return None
    body = [column[data.index(first[0]) :] for column in columns]
    free = [column for column in range(width) if column != tag and any(body[column])]
    texts = [column for column in free if column not in named(_SENTENCE_NAMES) and not _is_index(body[column])]
    # A file's name, a language or an id stays the same for many rows, and words do not.
    words = sorted(texts, key=lambda column: _is_steady(body[column]))
    tokens = chosen(options.token_column, "--token-column") or named([*TOKEN_NAMES, "text"]) or words or free[-1:]
    if not tokens:
        return None
    ids = [column for column in free if column < tokens[0] and _is_sentence_id(body[column])]
    sentence = named(_SENTENCE_NAMES) or sorted(ids, key=lambda column: -_changes(body[column]))
    return Layout(
        token=tokens[0],
        tag=tag,
        width=width,
        first_row=next(number for number, cells in enumerate(rows) if cells is first[0]),
        header=header,
        sentence=next((column for column in sentence if column != tokens[0]), None),
        document=next(iter(named(_DOCUMENT_NAMES)), None),
        other_tags=[column for column in candidates if column not in (tag, tokens[0])],
    )


def _tag_columns(columns: Sequence[Sequence[str]]) -> list[int]:
    candidates = []
    for number, column in enumerate(columns):
        filled = [cell for cell in column if cell and cell != "_"]
        has_features = any(map(_FEATURE.search, filled))
        tags = [cell for cell in filled if is_surely_a_tag(cell)]
        is_chunks = 2 * sum(split_tag(tag)[1] in _CHUNK_TYPES for tag in tags) > len(tags)
        has_outside = OUTSIDE in tags and 8 * len(tags) >= len(filled) and 2 * len(set(filled)) <= len(filled)
        if has_features or (tags and not is_chunks and (2 * len(tags) >= len(filled) or has_outside)):
            candidates.append(number)
    # In a very short file the words may look like tags.
    return candidates[1:] if len(candidates) > 1 and candidates[0] == 0 else candidates


def _find_header(data: Sequence[Cells], candidates: Sequence[int], options: ReadOptions) -> Cells:
    wanted = {*TAG_NAMES, *TOKEN_NAMES, str(options.tag_column).lower(), str(options.token_column).lower()}
    headers = []
    for cells in data[:20]:
        if any(is_surely_a_tag(tag_in(cell_at(cells, column))) for column in candidates):
            break
        if len(cells) > 1 and any(cell.lower() in wanted and not cell.isdigit() for cell in cells):
            headers.append(cells)
    return headers[-1] if headers else []


def _first_data_row(data: Sequence[Cells], tag: int) -> Cells:
    """Past any titles, and any header in the user's own words."""
    counts = Counter(cell_at(cells, tag) for cells in data)
    for cells in data:
        cell = cell_at(cells, tag)
        if cell and (is_surely_a_tag(tag_in(cell)) or counts[cell] > 1 or cell.isupper()):
            return cells
        if not cell and OUTSIDE not in counts:  # a sheet in which only the entities were filled in
            return cells
    return data[0]


def _is_index(column: Sequence[str]) -> bool:
    return 10 * sum(not cell or bool(_NUMBER.fullmatch(cell)) for cell in column) >= 9 * len(column)


def _changes(column: Sequence[str]) -> int:
    return sum(bool(cell) and cell != before for before, cell in pairwise(column))


def _is_steady(column: Sequence[str]) -> bool:
    return 2 * _changes(column) < len(column) - 1


def _is_sentence_id(column: Sequence[str]) -> bool:
    return _is_steady(column) and all(re.search(r"\d", cell) for cell in column if cell)


def holds_whole_sentences(rows: Sequence[Cells]) -> bool:
    """Whether most rows have a cell that lists several tags, as in `B-PER O O` or `['B-PER', 'O']`."""

    def lists_tags(cell: str) -> bool:
        items = re.findall(r"[^\s\[\],'\"]+", cell)
        return len(items) > 1 and all(map(is_surely_a_tag, items))

    data = _data_rows(rows)
    return 2 * sum(len(cells) > 1 and any(map(lists_tags, cells)) for cells in data) > len(data)
