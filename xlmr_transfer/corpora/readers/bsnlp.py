"""The BSNLP shared task's files (2017 and 2019): raw documents, and lists of mentions with no offsets."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.readers.lines import read_lines, visible_files
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import OUTSIDE, Span

_LINES_BEFORE_TITLE = 4  # id, language, date and address


class Mention(NamedTuple):
    text: str
    type: str
    entity_id: str = ""


class Listing(NamedTuple):
    """The mentions of one document."""

    path: Path
    doc_id: str
    mentions: list[Mention]


def read_raw(path: Path, encoding: str) -> tuple[str, str]:
    """A raw document's id, and its title and body."""
    lines = list(read_lines(path, encoding))
    if len(lines) <= _LINES_BEFORE_TITLE:
        raise UserError(f"{path}: a raw BSNLP document has lines for its id, language, date, address and title.")
    return lines[0].strip(), "\n".join(lines[_LINES_BEFORE_TITLE:])


def read_listing(path: Path, encoding: str, notes: Notes) -> Listing:
    lines = [(number, line) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip()]
    if not lines or "\t" in lines[0][1].strip():
        raise UserError(f"{path}:1: a list of BSNLP mentions begins with the document's id, alone on its line.")
    mentions = []
    for number, line in lines[1:]:
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < 3 or not cells[0] or not cells[2]:
            notes.add("line without mention, lemma and type between tabs, left out", f"{path.name}:{number}")
        else:
            mentions.append(Mention(cells[0], cells[2].upper(), "".join(cells[3:4])))
    if len(lines) > 2 and not mentions:
        raise UserError(f"{path}:{lines[1][0]}: expected mention, lemma, type and id, between tabs.")
    return Listing(path, lines[0][1].strip(), mentions)


def format_listing(doc_id: str, mentions: Iterable[Mention]) -> str:
    """Each distinct mention once. We neither lemmatise nor link, so it is its own lemma and its own entity."""
    distinct = {(" ".join(text.lower().split()), type_): " ".join(text.split()) for text, type_, _ in mentions}
    rows = (f"{text}\t{text}\t{type_}\t{number}\n" for number, ((_, type_), text) in enumerate(distinct.items(), 1))
    return f"{doc_id}\n{''.join(rows)}"


def topic_folders(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.glob("**/annotated") if (path.parent / "raw").is_dir())


def read_bsnlp(topic: Path, lang: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    """The documents of one language's subfolders, or with no `lang` of `raw/` and `annotated/` themselves."""
    listings: dict[str, Listing] = {}
    for path in visible_files(topic / "annotated" / lang):
        listing = read_listing(path, options.encoding, notes)
        if listings.setdefault(listing.doc_id, listing) is not listing:
            notes.add("second list of mentions for one document, left out", path.name)
    sentences = []
    for path in visible_files(topic / "raw" / lang):
        doc_id, text = read_raw(path, options.encoding)
        if doc_id in listings:
            listing = listings.pop(doc_id)
            name = "/".join(filter(None, [topic.resolve().name, lang, doc_id]))
            document = Document(text, _locate(listing, text, TypeMap.of(options), notes), name, listing.path.name)
            sentences += read_document(document, options, notes)
        else:
            notes.add("raw document with no list of mentions, left out", path.name)
    for listing in listings.values():
        notes.add("list of mentions with no raw document, left out", listing.path.name)
    return sentences


def _locate(listing: Listing, text: str, type_map: TypeMap, notes: Notes) -> list[Span]:
    """Every occurrence of every mention, the longest first. Those of a dropped type hide none inside them."""
    taken = bytearray(len(text))
    spans = []
    for mention in sorted(listing.mentions, key=lambda mention: -len(mention.text)):
        places = list(_occurrences(mention.text, text))
        if not places:
            notes.add("mention that is not in its text, left out", listing.path.name)
        free = [(start, end) for start, end in places if not any(taken[start:end])]
        if places and not free:
            notes.add("mention that only occurs inside another, left out", listing.path.name)
        for start, end in free:
            if type_map.target(mention.type) != OUTSIDE:
                taken[start:end] = b"\1" * (end - start)
            spans.append(Span(start, end, mention.type, mention.entity_id))
    return spans


def _occurrences(mention: str, text: str) -> Iterator[tuple[int, int]]:
    """The 2017 lists are in lower case. A name in lower case in the text counts only if there is no other."""
    pattern = r"\s+".join(map(re.escape, mention.split()))
    matches = list(re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE))
    return (match.span() for match in [match for match in matches if not match[0].islower()] or matches)
