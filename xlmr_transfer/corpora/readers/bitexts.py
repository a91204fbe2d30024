"""Parallel text with all its languages in one file: a table, TMX, or records with a `translation` column."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from datasets import Dataset
from datasets.exceptions import DatasetsError

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bilingual import find_sides
from xlmr_transfer.corpora.readers.cells import Cells, Parser, cell_at, plain_rows, quoted_by_a_spreadsheet, quoted_rows
from xlmr_transfer.corpora.readers.tables import best_delimiter, read_tables
from xlmr_transfer.errors import UserError, first_line

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TMX_MARKUP = ("bpt", "ept", "it", "ph", "ut")  # they hold the original document's tags, not its text
_COLUMN = "translation"

Unit = Mapping[str, str]  # a sentence and its translations, by language as the file spells it


@dataclass(frozen=True)
class Bitext:
    name: str
    languages: list[str]
    units: Callable[[Notes], Iterator[Unit]]  # reads them anew each time, so that they need not fit in memory


def open_bitext(path: Path, languages: tuple[str, str] | None, encoding: str) -> Bitext:
    """`languages` are those of a table's two columns, where no header names them."""
    suffix = path.suffix.lower()
    if suffix in (".tmx", ".xml"):
        found = dict.fromkeys(lang for unit in _tmx_units(path) for lang in unit)
        return Bitext(str(path), list(found), lambda _: _tmx_units(path))
    if suffix in (".json", ".jsonl", ".parquet"):
        try:
            rows = Dataset.from_parquet(str(path)) if suffix == ".parquet" else Dataset.from_json(str(path))
        except (DatasetsError, ValueError, StopIteration) as error:
            raise UserError(f"cannot read {path}: {first_line(error.__cause__ or error)}") from error
        return bitext_of_datasets(str(path), [rows])
    tables = read_tables(path, encoding, _dialect, Notes())
    found = dict.fromkeys(lang for table in tables if (sides := find_sides(table, languages)) for lang in sides.columns)
    if not found:
        raise UserError(
            f"{path} has no columns of known languages. Put their codes in a header row or after its name, as in "
            f"{path.name}:en-ha. A file of one language is named as in {path.name}:en."
        )
    return Bitext(str(path), list(found), partial(_table_units, path, languages, encoding))


def bitext_of_datasets(name: str, splits: Sequence[Dataset]) -> Bitext:
    """The column is a `Translation` or a `TranslationVariableLanguages`."""

    def units(_: Notes) -> Iterator[Unit]:
        for rows in splits:
            for batch in rows.select_columns(_COLUMN).with_format("arrow").iter(4096):
                for cell in batch[_COLUMN].to_pylist():
                    pairs = zip(cell["language"], cell[_COLUMN], strict=True) if cell and _COLUMN in cell else None
                    yield {lang: text or "" for lang, text in pairs or (cell or {}).items()}

    for rows in splits:
        if _COLUMN not in rows.column_names or not rows.data.schema.field(_COLUMN).type.num_fields:
            raise UserError(
                f"{name} has no column {_COLUMN} with a sentence for each language. "
                f"Its columns are {', '.join(rows.column_names)}."
            )
    keys = [field.name for rows in splits for field in rows.data.schema.field(_COLUMN).type]
    languages = (lang for unit in units(Notes()) for lang in unit) if _COLUMN in keys else keys
    return Bitext(name, list(dict.fromkeys(languages)), units)


def _tmx_units(path: Path) -> Iterator[Unit]:
    try:
        parent = None
        for event, element in iterparse(path, ("start", "end")):
            if event == "start" and _tag(element) == "body":
                parent = element
            elif event == "end" and _tag(element) == "tu" and parent is not None:
                yield {
                    variant.get(_XML_LANG) or variant.get("lang", ""): " ".join("".join(_tmx_text(segment)).split())
                    for variant in element
                    for segment in variant
                    if _tag(segment) == "seg"
                }
                parent.clear()
    except (ParseError, ValueError, LookupError) as error:
        raise UserError(f"{path} is not readable as TMX: {first_line(error)}. Export it again, as UTF-8.") from error


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _tmx_text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if _tag(child) not in _TMX_MARKUP:
            yield from _tmx_text(child)
        yield child.tail or ""


def _table_units(path: Path, languages: tuple[str, str] | None, encoding: str, notes: Notes) -> Iterator[Unit]:
    for table in read_tables(path, encoding, _dialect, notes):
        if (sides := find_sides(table, languages)) is None:
            notes.add("sheet without two languages, left out", table.name)
            continue
        width = max(_usual_width(table.sample)[0], max(sides.columns.values()) + 1)
        for place, cells in sides.rows(table, notes):
            if table.delimiter and any(cells[width:]):
                notes.add("row with more cells than the others, left out", place)
                yield {}  # it keeps its number, which other tools' links go by
            elif any(cells):
                yield {lang: cell_at(cells, column) for lang, column in sides.columns.items()}


def _usual_width(rows: Iterable[Cells]) -> tuple[int, float]:
    """And the share of the rows that have it."""
    widths = Counter(len(cells) for cells in rows if any(cells))
    width = max((width for width in widths if width > 1), key=widths.__getitem__, default=0)
    return width, widths[width] / (widths.total() or 1)


def _dialect(lines: Sequence[str]) -> tuple[str, Parser]:
    """The delimiter that gives most rows one width. Between tabs, quotes are text unless a spreadsheet set them."""

    def fit(parse: Parser) -> float:
        return _usual_width(parse(lines))[1]

    ways: dict[str, Parser] = {mark: partial(quoted_rows, mark, of_sentences=True) for mark in "\t;,"}
    cells = [cell for line in lines for cell in line.split("\t")]
    is_quoted = quoted_by_a_spreadsheet(cells) or any(cell.startswith('"') and '""' in cell for cell in cells)
    if not is_quoted and fit(plain := partial(plain_rows, "\t")) >= fit(ways["\t"]):
        ways["\t"] = plain
    ways = {"|||": partial(plain_rows, "|||")} | ways
    delimiter = best_delimiter({mark: fit(parse) for mark, parse in ways.items()})
    return delimiter, ways[delimiter]
