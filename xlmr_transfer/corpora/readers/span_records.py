"""Records of text with character spans, as doccano, spaCy, Prodigy and `tag` write them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.offsets import STATED_COUNTING, Annotated, Mention, cuts_a_word, settle_offsets
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError

SPAN_NAMES = ("entities", "spans", "ents", "label", "labels", "annotations")
NO_WORDS = "record with no words, left out"
_WHOLE_NUMBERS = re.compile(r"-?\d{1,15}(\.0)? -?\d{1,15}(\.0)?")  # also as strings, or as pandas saves them


class Record(NamedTuple):
    fields: dict[str, Any]
    place: str

    def string(self, key: str) -> str:
        return "" if self.fields.get(key) is None else str(self.fields[key])

    def list_key(self, chosen: str | int | None, usual: Sequence[str]) -> str | None:
        """The key of a list: the user's choice, or else one of the usual ones."""
        keys = {key.strip().lower(): key for key, value in self.fields.items() if isinstance(value, list)}
        found = [keys[key] for key in (usual if chosen is None else [str(chosen).lower()]) if key in keys]
        return next((key for key in found if self.fields[key]), next(iter(found), None))


def read_span_records(records: Sequence[Record], options: ReadOptions, notes: Notes) -> Iterator[list[Sentence]]:
    """The sentences of each of one file's records."""
    annotated = [_annotated(record, options) for record in records]
    stated = next(filter(None, (record.string(STATED_COUNTING) for record in records)), "")
    settled = settle_offsets(annotated, options.offsets, stated)
    for record, (text, mentions), spans in zip(records, annotated, settled, strict=True):
        if not _is_accepted(record):
            notes.add("record that its annotator did not accept, left out", record.place)
            yield []
            continue
        for mention, span in zip(mentions, spans, strict=True):
            # With no quoted text to check them against, this is the one sign of offsets that have slipped.
            if mention.quoted is None and cuts_a_word(text, span):
                notes.add("span edge inside a word, which is cut there", record.place)
        document = Document(text, spans, record.string("doc_id") or record.place, record.place)
        if not (sentences := read_document(document, options, notes)):
            notes.add(NO_WORDS, record.place)
        yield sentences


def _is_accepted(record: Record) -> bool:
    return record.fields.get("answer") not in ("reject", "ignore")


def _annotated(record: Record, options: ReadOptions) -> Annotated:
    fields, key = record.fields, record.list_key(options.tag_column, SPAN_NAMES)
    text = _first_of(fields, str(options.token_column), "text", "data")
    # Prodigy leaves `spans` out where there are none, but always has an `answer`.
    says_none = "answer" in fields or any(name in fields and fields[name] is None for name in SPAN_NAMES)
    if text is None and key and not fields[key] and "text" in fields:
        text = ""
    if not isinstance(text, str) or (key is None and not says_none):
        raise UserError(
            f"{record.place}: found neither tokens with ner_tags nor text with entities among {', '.join(fields)}. "
            "Name the keys with --token-column and --tag-column."
        )
    items = fields[key] if key and _is_accepted(record) else []
    return Annotated(text, [_mention(item, record.place) for item in items])


def _first_of(fields: dict[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _mention(item: Any, place: str) -> Mention:
    parts, quoted = item, None
    if isinstance(item, dict):
        parts = [_first_of(item, edge, f"{edge}_offset", f"{edge}_char") for edge in ("start", "end")]
        parts, quoted = [*parts, _first_of(item, "label", "type")], item.get("text")
    match parts:
        case [start, end, str(type_), *_] if type_.strip() and _WHOLE_NUMBERS.fullmatch(f"{start} {end}"):
            return Mention(
                (int(float(start)), int(float(end))), type_.strip(), place, None if quoted is None else str(quoted)
            )
    raise UserError(f"{place}: {str(item)[:60]!r} is not a span. Give each a start, an end and a label.")
