"""The raw texts that a command is given: which reader each file, folder or data set takes."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Literal

from xlmr_transfer.corpora import text_records as records
from xlmr_transfer.corpora.names import CorpusName, is_saved_dataset
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.json_values import JSON_START, JSON_SUFFIXES, json_values
from xlmr_transfer.corpora.readers.lines import lines_with_ends, visible_files, without_ends
from xlmr_transfer.corpora.readers.sheets import WORKBOOK_SUFFIXES, read_sheets
from xlmr_transfer.corpora.writers import LabelledText
from xlmr_transfer.errors import UserError

PlainText = Literal["lines", "documents"]

_STANDARD_INPUT = "standard input"
_TABLE_SUFFIXES = (".csv", ".tsv")
_OTHER_SUFFIX = re.compile(
    r"\.(pdf|rtf|docx?|pptx?|xls|od[tsp]|epub|x?html?|xml|tmx|ya?ml|conll\w*|iob2?|bio|ann|spacy|arrow"
    r"|zip|tar|gz|bz2|xz|zst|png|jpe?g|gif|svg|webp|tiff?|mp[34]|db)"
)
_OTHER_START = re.compile(r"\s*(<\?xml|<!doctype|<html|%PDF-|\{\\rtf)", re.IGNORECASE)
_NOT_TEXT = "neither plain text nor JSON, CSV, Parquet or xlsx"
# Titles of a word or two, with no space after their delimiter as a sentence would have.
_HEADER = re.compile(r'(?:"?[\w-]+(?: \w+)?"?)?(?P<mark>[,;\t])(?:"?[^\W\d][\w-]*(?: \w+)?"?(?:(?P=mark)|\r?\n))+')


@dataclass
class Inputs:
    """A plain text file that is named gives a text for each line, and one in a folder is one text."""

    names: Sequence[str]  # none stands for standard input
    encoding: str = "utf-8"
    text_column: str | None = None
    read_as: PlainText | None = None  # whatever a file looks like
    notes: Notes = field(default_factory=Notes)

    def __post_init__(self) -> None:
        """Find everything now, so that a slip in the last name does not end hours of work."""
        self.column = self.text_column or "text"
        self.files: list[Path] = []
        self._readers = [reader for name in self.names for reader in self._find(name)]

    def __iter__(self) -> Iterator[LabelledText]:
        if not self.names:
            return self._read_stream(sys.stdin.buffer, _STANDARD_INPUT, in_folder=False)
        return chain.from_iterable(self._readers)

    def _find(self, name: str) -> list[Iterator[LabelledText]]:
        path = Path(name)
        if not path.exists() or is_saved_dataset(path):
            batches = _open_dataset(CorpusName.parse(name)).with_format("arrow").iter(records.ARROW_BATCH)
            return [self._texts(records.arrow_records(batches), name)]
        files = visible_files(path) if path.is_dir() else [path]
        if not files:
            raise UserError(f"the folder {path} has no files.")
        self.files += files
        return [self._read_file(file, in_folder=path.is_dir()) for file in files]

    def _read_file(self, path: Path, in_folder: bool) -> Iterator[LabelledText]:
        suffix = path.suffix.lower()
        if suffix == ".parquet":
            yield from self._texts(records.parquet_records(path), str(path))
        elif suffix in WORKBOOK_SUFFIXES:
            for name, rows in read_sheets(path, self.notes).items():
                yield from self._texts(records.table_records(enumerate(rows, 1), name, self.column, self.notes), name)
        elif _OTHER_SUFFIX.fullmatch(suffix) and (in_folder or not self.read_as):
            self._refuse(str(path), in_folder)
        else:
            with path.open("rb") as file:
                yield from self._read_stream(file, str(path), in_folder)

    def _read_stream(self, file: BinaryIO, name: str, in_folder: bool) -> Iterator[LabelledText]:
        first = _FirstLines(lines_with_ends(file, name, self.encoding))
        suffix = Path(name).suffix.lower()
        if self.read_as:
            yield from self._plain(first.and_the_rest(), name, self.read_as)
        elif suffix in JSON_SUFFIXES or JSON_START.match(first.line):
            yield from self._texts(json_values(without_ends(first.and_the_rest()), name), name)
        elif _OTHER_START.match(first.line):
            self._refuse(name, in_folder)
        elif suffix in _TABLE_SUFFIXES or first.are_a_table() or self._is_told_a_table(first.line):
            yield from self._texts(records.csv_records(first.and_the_rest(), name, self.column, self.notes), name)
        else:
            yield from self._plain(first.and_the_rest(), name, "documents" if in_folder else "lines")

    def _is_told_a_table(self, line: str) -> bool:
        """Among several inputs, --text-column may be meant for the others."""
        return bool(self.text_column and (len(self.files) <= 1 or records.delimiter_in(line, self.text_column)))

    def _texts(self, numbered: records.Records, name: str) -> Iterator[LabelledText]:
        yield from records.texts_of(numbered, name, self.column, self.notes)

    def _plain(self, lines: Iterator[str], name: str, unit: PlainText) -> Iterator[LabelledText]:
        if unit == "documents":
            yield LabelledText("".join(lines), (), {"file": name} if self.names else {})
            return
        is_alone = len(self._readers) <= 1
        for number, line in enumerate(without_ends(lines), 1):
            yield LabelledText(line, (), {} if is_alone else {"file": name, "line": number})

    def _refuse(self, name: str, in_folder: bool) -> None:
        if not in_folder:
            raise UserError(
                f"{name} is {_NOT_TEXT}. Unpack it or extract its text; `tag` can insist, with --read-as lines."
            )
        self.notes.add(f"file that is {_NOT_TEXT}, left out", name)


class _FirstLines:
    """A look at the start of a stream. It reads no further than it must, since someone may be typing."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self.line = lines, ""
        self._read: list[str] = []
        for line in lines:
            self._read.append(line)
            if not line.isspace():
                self.line = line
                break

    def are_a_table(self) -> bool:
        if not (header := _HEADER.fullmatch(self.line)):
            return False
        self._read += (following := list(islice(self._lines, 1)))
        return any(header["mark"] in line for line in following)

    def and_the_rest(self) -> Iterator[str]:
        return chain(self._read, self._lines)


def _open_dataset(name: CorpusName) -> Any:
    """One split of a data set on the Hub, or of one that `save_to_disk` wrote."""
    from datasets import DatasetDict, load_from_disk

    from xlmr_transfer.corpora.hub_datasets import hub_dataset
    from xlmr_transfer.corpora.loading import may_be_on_the_hub

    if is_saved_dataset(Path(name.source)):
        splits = load_from_disk(name.source)
    elif may_be_on_the_hub(name.source):
        splits = hub_dataset(name.source, name.config)
    else:
        raise UserError(f"there is no file or folder {name}.")
    if not isinstance(splits, DatasetDict):
        return splits
    if name.split in splits or (len(splits) == 1 and not name.split):
        return splits[name.split or next(iter(splits))]
    raise UserError(f"name a split of {name.source} after it: {', '.join('@' + split for split in splits)}.")
