"""Which column of a corpus holds the words, which the tags and the sentences' ids, and where its data begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from xlmr_transfer.corpora.readers.cells import Cells, cell_at
from xlmr_transfer.corpora.readers.features import entity_key, is_features, tag_in
from xlmr_transfer.corpora.readers.markers import is_data
from xlmr_transfer.corpora.readers.roles import NUMBER, Columns, Role, header_name, is_steady, mostly
from xlmr_transfer.corpora.readers.sentence_ids import SENTENCE_NAMES, find_sentence_ids
from xlmr_transfer.corpora.readers.tables import Table
from xlmr_transfer.corpora.readers.tagged import is_surely_a_tag, may_be_a_tag, means_outside
from xlmr_transfer.corpora.settings import ReadOptions, ScoredOptions
from xlmr_transfer.text.spans import OUTSIDE, split_tag

TOKEN_NAMES = ("tokens", "token", "words", "word", "form")
_TAG_NAMES = ("ner_tags", "ner_tag", "ner", "ne", "tags", "tag", "labels", "label", "entity", "iob", "bio")
_PREDICTED_NAMES = ("predicted", "predictions", "prediction", "pred", "preds", "predicted_tags", "pred_tags")
_GOLD_NAMES = ("gold", "true", "truth", "reference")
_DOCUMENT_NAMES = ("doc_id", "document_id", "document", "doc")
_CHUNK_TYPES = frozenset(("NP", "VP", "PP", "NC", "VC", "PC"))
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_CONLLU_WIDTH = 10


@dataclass(frozen=True)
class Layout:
    token: int
    tag: int
    feature: str  # where the tag column is CoNLL-U's features, the one that holds the entities
    width: int
    first_row: int  # those above are titles and the header
    header: Cells  # if its names show that it is one. It may come again, where files were joined
    is_conllu: bool
    sentence: int | None
    ids_overrule_empty_rows: bool
    document: int | None
    other_tags: list[int]  # such as GermEval's nested level. Gold tags beside predictions are not left out


def tag_column_names(options: ReadOptions) -> tuple[str, ...]:
    """What the column or key of the wanted tags is called, the likeliest first."""
    is_predicted = isinstance(options, ScoredOptions) and options.side == "predicted"
    return (_PREDICTED_NAMES if is_predicted else _GOLD_NAMES) + _TAG_NAMES


def tag_share(rows: Sequence[Cells]) -> float:
    """The share of rows that hold a tag beside something else: high if the lines were split rightly."""
    data = list(filter(is_data, rows))
    tagged = (any(is_surely_a_tag(cell) or cell == "_" or is_features(cell) for cell in cells) for cells in data)
    return sum(len(cells) > 1 and has_tag for cells, has_tag in zip(data, tagged, strict=True)) / (len(data) or 1)


def holds_whole_sentences(rows: Sequence[Cells]) -> bool:
    """Whether most rows have a cell that lists several tags, as in `B-PER O O` or `['B-PER', 'O']`."""

    def lists_tags(cell: str) -> bool:
        items = re.findall(r"[^\s\[\],'\"]+", cell)
        return len(items) > 1 and all(map(is_surely_a_tag, items))

    data = list(filter(is_data, rows))
    return 2 * sum(len(cells) > 1 and any(map(lists_tags, cells)) for cells in data) > len(data)


def find_layout(table: Table, options: ReadOptions) -> Layout | None:
    """None if no column holds tags."""
    data = list(filter(is_data, table.sample))
    if not data:
        return None
    width = _usual_width(data, table.delimiter)
    candidates = _tag_columns(Columns(table.name, [], data, width).values)
    header, start = _find_header(data, width, candidates, options)
    if not (body := data[start:]):
        return None
    columns = Columns(table.name, header, body, max(map(len, data)))
    if (tag := _pick_tags(columns, candidates, options)) is None:
        return None
    is_conllu = not header and width >= _CONLLU_WIDTH and mostly(columns.values[0], _CONLLU_ID.fullmatch)
    free = [column for column in range(width) if column != tag and any(columns.values[column])]
    if (token := _pick_words(columns, [1] if is_conllu else free, candidates, options)) is None:
        return None
    first_row = next(number for number, cells in enumerate(table.sample) if cells is body[0])
    document = next(iter(columns.named(_DOCUMENT_NAMES)), None)
    others = [] if is_conllu else [column for column in free if column not in (token, document)]
    sentence, overrule = find_sentence_ids(columns, others, token, table.sample[first_row:])
    return Layout(
        token=token,
        tag=tag,
        feature=entity_key(columns.values[tag]),
        width=width,
        first_row=first_row,
        header=header if columns.mentioning(TOKEN_NAMES + _TAG_NAMES) else [],
        is_conllu=is_conllu,
        sentence=sentence,
        ids_overrule_empty_rows=overrule,
        document=document,
        other_tags=[] if isinstance(options, ScoredOptions) else [c for c in candidates if c not in (tag, token)],
    )


def _usual_width(data: Sequence[Cells], delimiter: str | None) -> int:
    rows = [cells for cells in data if len(cells) > 1] or data
    if delimiter == " ":  # a type may hold spaces, and O does not
        rows = [cells for cells in rows if OUTSIDE in cells[1:] or means_outside(cells[-1])] or rows
    return Counter(map(len, rows)).most_common(1)[0][0]


def _tag_columns(columns: Sequence[Sequence[str]]) -> list[int]:
    candidates = [number for number, column in enumerate(columns) if entity_key(column) or _holds_tags(column)]
    # In a very short file the words may look like tags.
    return candidates[1:] if len(candidates) > 1 and candidates[0] == 0 else candidates


def _holds_tags(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if cell and cell != "_"]
    if not any(map(is_surely_a_tag, filled)):
        return False
    tags = list(filter(may_be_a_tag, filled))
    is_chunks = 2 * sum(split_tag(tag)[1] in _CHUNK_TYPES for tag in tags) > len(tags)
    has_bare_types = OUTSIDE in tags and 8 * tags.count(OUTSIDE) >= len(filled) >= 2 * len(set(filled))
    return not is_chunks and (2 * len(tags) >= len(filled) or has_bare_types)


def _find_header(
    data: Sequence[Cells], width: int, candidates: Sequence[int], options: ReadOptions
) -> tuple[Cells, int]:
    """The header, in any language, and the number of the first row below it and any titles."""
    known = {*_TAG_NAMES, *TOKEN_NAMES, *(header_name(str(c)) for c in (options.tag_column, options.token_column) if c)}
    start = 0
    for number, cells in enumerate(data[:20]):
        if any(may_be_a_tag(cell) or is_features(cell) for cell in (cell_at(cells, c) for c in candidates)):
            break
        if len(cells) > 1 and any(header_name(cell) in known and not cell.isdigit() for cell in cells):
            start = number + 1
    if not start and candidates:
        start = min(_first_tagged([cell_at(cells, column) for cells in data]) for column in candidates)
    while start and len(above := data[start - 1]) > width and any(map(is_surely_a_tag, above[2:])):
        start -= 1  # no title, but a word that holds the delimiter
    return data[start - 1] if start and sum(map(bool, data[start - 1])) > 1 else [], start


def _first_tagged(column: Sequence[str]) -> int:
    key = entity_key(column)
    counts = Counter(tags := [tag_in(cell, key) for cell in column])
    only_entities = not any(map(means_outside, counts))  # a sheet in which the other cells were left empty
    are_bare = not any(split_tag(tag)[0] == "B" for tag in counts)

    def is_tag(number: int, tag: str) -> bool:
        if not tag:
            return only_entities
        return may_be_a_tag(tag) or tag != column[number] or counts[tag] > 1 or (are_bare and tag.isupper())

    return next((number for number, tag in enumerate(tags) if is_tag(number, tag)), 0)


def _pick_tags(columns: Columns, candidates: list[int], options: ReadOptions) -> int | None:
    zeros = [column for column, values in enumerate(columns.values) if set(values) == {"0"}]
    if isinstance(options, ScoredOptions) and (len(candidates + zeros) > 1 or options.predicted_column):
        # Content cannot tell predictions from gold tags: they may be all O, or all right.
        role = Role("the predicted tags", _PREDICTED_NAMES, "--predicted-column", options.predicted_column)
        predicted = columns.pick(role, candidates + [column for column in zeros if column > min(candidates, default=0)])
        if options.side == "predicted":
            return predicted
        candidates = [column for column in candidates if column != predicted]

    def narrow(readings: list[int]) -> list[int]:
        tags = {column: _entity_tags(columns.values[column]) for column in readings}
        first, *later = [column for column in columns.distinct(readings) if tags[column]] or readings[:1]
        return [
            first,
            *(column for column in later if tags[column] != tags[first] and not _nests(tags[column], tags[first])),
        ]

    role = Role("the tags", tag_column_names(options), "--tag-column", options.tag_column)
    return columns.pick(role, candidates, narrow if candidates else list)


def _entity_tags(column: Sequence[str]) -> dict[int, str]:
    """By row."""
    key = entity_key(column)
    tags = (tag_in(cell, key) for cell in column)
    return {row: tag for row, tag in enumerate(tags) if is_surely_a_tag(tag) and not means_outside(tag)}


def _nests(inner: dict[int, str], outer: dict[int, str]) -> bool:
    """A nested level or finer types lie within the outer entities and differ from them. Predictions mostly agree."""
    agreeing = sum(outer.get(row) == tag for row, tag in inner.items())
    return 10 * len(inner.keys() & outer.keys()) >= 9 * len(inner) and 2 * agreeing < len(inner)


def _pick_words(columns: Columns, free: list[int], tag_columns: list[int], options: ReadOptions) -> int | None:
    free = [column for column in free if column not in columns.named(SENTENCE_NAMES + _DOCUMENT_NAMES)]
    fitting = [column for column in free if column not in tag_columns] or free
    # Numbers are words only in the last column that is left.
    texts = [column for column in fitting if not mostly(columns.values[column], NUMBER.fullmatch)] or fitting[-1:]

    def narrow(readings: list[int]) -> list[int]:
        changing = [column for column in readings if not is_steady(columns.values[column])]
        return columns.texts(columns.distinct(changing or readings))

    role = Role("the words", (*TOKEN_NAMES, "text"), "--token-column", options.token_column)
    return columns.pick(role, texts, narrow)
