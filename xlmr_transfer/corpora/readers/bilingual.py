"""Tables with a column for each language: lexicons and bitexts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.cells import Cells, cell_at
from xlmr_transfer.corpora.readers.roles import NUMBER, Columns, header_name, mostly
from xlmr_transfer.corpora.readers.tables import Table
from xlmr_transfer.text.languages import find_language, language_named

_SOURCE_NAMES = ("source", "src", "word", "headword", "term", "original")
_TARGET_NAMES = ("target", "tgt", "trg", "translation", "translations")
_SCORE_NAMES = ("score", "probability", "prob", "similarity", "confidence", "weight", "count", "frequency")
_KNOWN_NAMES = frozenset((*_SOURCE_NAMES, *_TARGET_NAMES, *_SCORE_NAMES, "id", "pos"))
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Sides:
    columns: dict[str, int]  # by language
    score: int | None
    first_row: int  # those above are titles and the header
    header_names_languages: bool = False

    def rows(self, table: Table, notes: Notes) -> Iterator[tuple[str, Cells]]:
        """Those of the data, each with its place."""
        for line, cells in table.numbered_rows():
            if line > self.first_row:
                yield f"{table.name}:{line}", cells
            elif any(cells) and not (line == self.first_row and self.header_names_languages):
                notes.add("title or header row, left out", f"{table.name}:{line}")


def find_sides(table: Table, languages: tuple[str, str] | None) -> Sides | None:
    """The header says which column has which language. Failing that, `languages` are those of the two, in order."""
    rows = [row for row in enumerate(table.sample, 1) if sum(map(bool, row[1])) > 1 and row[1][0][:1] != "#"]
    for position, (number, header) in enumerate(rows[:_TITLE_ROWS]):
        if _languages_in(header, languages, range(len(header))):
            columns = _columns(table, header, rows[position + 1 :])
            if found := _languages_in(header, languages, _not_numbers(columns)):
                return Sides(found, _score(columns, min(found.values())), number, header_names_languages=True)
    if languages is None or not rows:
        return None
    first_row, header = rows.pop(0) if _is_header(rows[0][1], _columns(table, [], rows[1:])) else (0, [])
    columns = _columns(table, header, rows)
    sides = columns.named(_SOURCE_NAMES)[:1] + columns.named(_TARGET_NAMES)[:1]
    if len(sides) < 2:
        sides = columns.texts(_not_numbers(columns), count=2)
    if len(sides) > 2:
        raise columns.question("the two languages", sides, "Put their codes above them, in a header row")
    return (
        Sides(dict(zip(languages, sides, strict=True)), _score(columns, min(sides)), first_row) if sides[1:] else None
    )


def has_loose_words(cells: Cells) -> bool:
    """Where spaces are the delimiter, a phrase cannot be told from its translation."""
    return sum(not NUMBER.fullmatch(cell) for cell in cells) > 2


def _columns(table: Table, header: Cells, rows: Sequence[tuple[int, Cells]]) -> Columns:
    body = [cells for _, cells in rows if not (table.delimiter == " " and has_loose_words(cells))]
    return Columns(table.name, header, body, max(map(len, [header, *body])))


def _not_numbers(columns: Columns) -> list[int]:
    return [
        column for column, values in enumerate(columns.values) if any(values) and not mostly(values, NUMBER.fullmatch)
    ]


def _languages_in(header: Cells, wanted: tuple[str, str] | None, among: Sequence[int]) -> dict[str, int]:
    """Nothing, unless it names two or more, and among them those that are wanted."""
    cells = {column: cell_at(header, column) for column in reversed(among)}
    named = {language_named(cell): column for column, cell in cells.items() if header_name(cell) not in _KNOWN_NAMES}
    if "id" in cells.values() and (len(named.keys() - {""}) < 2 or "id" in (wanted or ())):  # Indonesian after all
        named["id"] = next(column for column, cell in cells.items() if cell == "id")
    named.pop("", None)
    found = {lang: named[own] for lang in wanted or named if (own := find_language(lang, named))}
    return found if len(set(found.values())) > 1 else {}


def _is_header(cells: Cells, below: Columns) -> bool:
    """By its names, or because it has none of the numbers that stand below it."""
    if sum(header_name(cell) in _KNOWN_NAMES for cell in cells) > 1:
        return True
    numeric = [column for column, values in enumerate(below.values) if all(values) and mostly(values, NUMBER.fullmatch)]
    titles = [cell_at(cells, column) for column in numeric if cell_at(cells, column) or column == 0]
    return len(below.values) > 2 and any(not NUMBER.fullmatch(title) for title in titles)


def _score(columns: Columns, first_side: int) -> int | None:
    def counts_rows(values: Sequence[str]) -> bool:
        return len(values) > 2 and all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(values))

    numeric = [column for column, values in enumerate(columns.values) if mostly(values, NUMBER.fullmatch)]
    named = columns.mentioning(_SCORE_NAMES)
    unnamed = [column for column in numeric if column > first_side + 1 and not counts_rows(columns.values[column])]
    return next(iter(named or unnamed), None)
