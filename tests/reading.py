"""Reading a corpus in a test."""

import io
import re
import zipfile
from itertools import product

import openpyxl

from xlmr_transfer.corpora.loading import open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.settings import ReadOptions


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def workbook(sheets, hidden=()):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_saved_values(book, values):
    """As a spreadsheet saves it: each formula with its value."""
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            for formula, value in values.items():
                xml = re.sub(f"><f>{formula}</f><v ?(/|></v)>", f' t="str"><f>{formula}</f><v>{value}</v>', xml)
            new.writestr(name, xml)
    return buffer.getvalue()


def opened(source, **options):
    return open_corpus(CorpusName.parse(source), ReadOptions(**options))


def pairs(corpus):
    """Each sentence as `word/TAG word ...`, with O left out."""
    return [
        " ".join(word if tag == "O" else f"{word}/{tag}" for word, tag in zip(row.tokens, row.tags, strict=True))
        for row in corpus.split("all")
    ]


_WORDS = ["".join(letters) for letters in product("aeiouy", "bdklmnprstw", "aeiouy", "bdklmnprstw")]


def labels(count, name="Kraków B-ORG", first=0):
    """Distinct sentences in CoNLL, each with a name: by default, under a type that the donors would never give it."""
    return "".join(f"{word} O\n{name}\n\n" for word in _WORDS[first : first + count])
