"""Which column of a corpus numbers its sentences, under any header or none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from xlmr_transfer.corpora.readers.cells import CONTINUED, Cells, cell_at
from xlmr_transfer.corpora.readers.markers import is_data
from xlmr_transfer.corpora.readers.roles import Columns, is_steady, runs

SENTENCE_NAMES = ("sentence_id", "sent_id", "sentence", "sent", "sentence_idx")


def find_sentence_ids(columns: Columns, free: list[int], token: int, rows: Sequence[Cells]) -> tuple[int | None, bool]:
    """The column of the sentences' ids, and whether an empty row inside one id is a slip."""
    named = [column for column in columns.named(SENTENCE_NAMES) if column in free]
    found = [column for column in free if _holds_ids(columns.values[column], strictly=column > token)]
    found.sort(key=lambda column: -len(runs(columns.values[column])))
    named = named or [column for column in found if column in columns.mentioning(SENTENCE_NAMES)]
    for column in named[:1] or found:
        ids, inside, between = _empty_rows(rows, column)
        # Where empty rows come with every change of id, or often, they end the sentences and the ids are documents'.
        overrule = inside <= ids if named else inside * (5 if between == ids - 1 else 1) < ids
        if overrule or named or column < token:
            return column, overrule
    return None, False


def _holds_ids(values: Sequence[str], *, strictly: bool) -> bool:
    """After the words, steady numbers may as well be scores or flags. Ids there never return, or count upwards."""
    ids = runs(values)
    if not is_steady(values) or not all(re.search(r"\d", id_) for id_ in ids):
        return False
    if not strictly:
        return True
    if not values[0] or any(re.fullmatch(r"0[.,]\d*[1-9]\d*", id_) for id_ in ids):
        return False
    steps = [a.isdecimal() and b.isdecimal() and int(b) == int(a) + 1 for a, b in pairwise(ids)]
    counts_up = len(set(ids)) > 2 and 3 * sum(steps) >= 2 * len(steps)
    return counts_up or (len(set(ids)) == len(ids) > 1 and (all(values) or all(steps)))


def _empty_rows(rows: Sequence[Cells], column: int) -> tuple[int, int, int]:
    """How many ids there are, and how many gaps inside an id and between two."""
    ids = inside = between = 0
    current, after_gap = None, False
    for cells in rows:
        if is_data(cells):
            id_ = cell_at(cells, column) or current
            ids += id_ != current
            inside += after_gap and id_ == current
            between += after_gap and id_ != current
            current = id_
        after_gap = not is_data(cells) and (after_gap or (not any(cells) and cells is not CONTINUED))
    return ids, inside, between
