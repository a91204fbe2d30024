"""Which column plays which role. The user's flag decides, then the header, then the content; if two fit, we ask."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from xlmr_transfer.corpora.readers.cells import Cells, cell_at
from xlmr_transfer.errors import UserError

NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|[.,]\d+)([eE][-+]?\d+)?")

_CODE = re.compile(r"\S*[\d=]\S*")  # `s1-w0`, `Case=Nom`
_MOST_LABELS = 64
# A column with this many times the different values of another is no other spelling of it, as words are of lemmas.
_FAR_RICHER = 5


@dataclass(frozen=True)
class Role:
    what: str  # completes "... could be in column 1 or column 2"
    names: Sequence[str]  # in a header, the likeliest first
    flag: str
    choice: str | int | None  # the flag's value


def mostly(values: Sequence[str], test: Callable[[str], object]) -> bool:
    """Nine in ten of the filled cells."""
    filled = [value for value in values if value]
    return 10 * sum(bool(test(value)) for value in filled) >= 9 * len(filled) > 0


def runs(values: Iterable[str]) -> list[str]:
    """One value for each stretch of equal ones. An empty cell goes on with the value above it."""
    return [value for before, value in pairwise(["", *filter(None, values)]) if value != before]


def is_steady(values: Sequence[str]) -> bool:
    """A file's name, a language or a sentence's id stays the same for many rows, and words do not."""
    return 2 * len(runs(values)) <= len(values)


def header_name(cell: str) -> str:
    """`sentence_id` for `Sentence ID` and `sentenceId`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


class Columns:
    """The header of a table, and the cells below it in each column."""

    def __init__(self, table_name: str, header: Cells, rows: Sequence[Cells], width: int) -> None:
        self.table_name, self.header = table_name, header
        self.values = [[cell_at(cells, column) for cells in rows] for column in range(width)]
        self._names = [header_name(cell_at(header, column)) for column in range(width)]

    def named(self, names: Iterable[str]) -> list[int]:
        return [column for name in names for column, own in enumerate(self._names) if own == name]

    def mentioning(self, names: Iterable[str]) -> list[int]:
        """Those with one of the names among the words of theirs, as `Token text` has `token`."""
        return [column for column, own in enumerate(self._names) if not set(names).isdisjoint(own.split("_"))]

    def pick(self, role: Role, fitting: Sequence[int], narrow: Callable[[list[int]], list[int]] = list) -> int | None:
        """`narrow` leaves those of the fitting columns that their content cannot tell apart."""
        if role.choice is not None:
            return self._chosen(role)
        if named := [column for column in self.named(role.names) if column in fitting]:
            readings = [column for column in named if self._names[column] == self._names[named[0]]]
        else:
            readings = [column for column in self.mentioning(role.names) if column in fitting]
        readings = narrow(readings or list(fitting))
        if len(readings) > 1:
            raise self.question(role.what, readings, f"Name the right one with {role.flag}")
        return next(iter(readings), None)

    def distinct(self, columns: Sequence[int]) -> list[int]:
        """Without those that repeat an earlier one."""
        return [c for n, c in enumerate(columns) if all(self.values[c] != self.values[other] for other in columns[:n])]

    def texts(self, among: Sequence[int], count: int = 1) -> list[int]:
        """The `count` columns that hold words, and not numbers, ids or labels. More, if the content cannot tell."""
        kinds = {column: self._unlikeness(column) for column in among}
        worst = max(sorted(kinds.values())[:count], default=0)
        columns = [column for column in among if kinds[column] <= worst]
        if len(columns) <= count:
            return columns
        variety = {column: len(set(self.values[column])) for column in columns}
        last_needed = sorted(variety.values())[-count]
        columns = [column for column in columns if _FAR_RICHER * variety[column] > last_needed]
        own = min(variety[column] for column in columns[:count])
        rival = max((variety[column] for column in columns[count:]), default=0)
        # Words come before their lemmas and have more forms. With no header, as in CoNLL, their place counts for more.
        return columns[:count] if own > rival or (not self.header and 1.1 * own + 1 >= rival) else columns

    def question(self, what: str, readings: Sequence[int], cure: str) -> UserError:
        def described(column: int) -> str:
            title, values = cell_at(self.header, column), list(dict.fromkeys(filter(None, self.values[column])))
            return f"column {column + 1} ({title + ': ' if title else ''}{', '.join(v[:20] for v in values[:3])})"

        return UserError(f"{self.table_name}: {what} could be in {' or '.join(map(described, readings))}. {cure}.")

    def _chosen(self, role: Role) -> int:
        choice, width = str(role.choice), len(self.values)
        if choice.isdecimal() and 1 <= int(choice) <= width:
            return int(choice) - 1
        if found := [column for column, cell in enumerate(self.header[:width]) if cell.lower() == choice.lower()]:
            return found[0]
        raise UserError(
            f"{self.table_name} has no column {choice}. Give {role.flag} a name in its header, or 1 to {width}."
        )

    def _unlikeness(self, column: int) -> int:
        """How far a column is from words: codes, then labels such as parts of speech, then numbers or little at all."""
        values = self.values[column]
        if 2 * values.count("") > len(values) or mostly(values, NUMBER.fullmatch):
            return 3
        variety = len(set(values))
        if len(values) > 2 and (
            variety == 1 or ("".join(values).isupper() and variety <= min(len(values) / 2, _MOST_LABELS))
        ):
            return 2
        return int(mostly(values, _CODE.fullmatch))
