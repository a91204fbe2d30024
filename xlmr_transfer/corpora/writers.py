"""What other tools read, from a corpus or from a stream of tagged texts: CoNLL, JSON Lines, doccano, Label Studio."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from types import MappingProxyType
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.offsets import STATED_COUNTING, UTF_16, counted_as, counts_alike
from xlmr_transfer.corpora.readers.cells import quoted_by_a_spreadsheet
from xlmr_transfer.corpora.readers.documents import Document, read_document
from xlmr_transfer.corpora.readers.markers import DOCUMENT_MARK
from xlmr_transfer.corpora.readers.span_records import SPAN_NAMES
from xlmr_transfer.corpora.rows import Sentence, Splits, optional_cells
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.files import json_text, output_file
from xlmr_transfer.text.spans import Span, to_characters
from xlmr_transfer.text.words import join_words, spaces_before

logger = logging.getLogger(__name__)

_CHARACTERS_AT_ONCE = 1 << 16
_NEW_DOCUMENT = f"{DOCUMENT_MARK}\tO\n\n"


class LabelledText(NamedTuple):
    """A text with its entities, and the record that it came from.

    An entity has `start` and `end` in code points, a `type` and perhaps a `score`, as `Tagger.tag` gives them. The
    entities are gone through once, before the next text is asked for. `fields` holds JSON values, and `text_field`
    is the text's name among them.
    """

    text: str
    entities: Iterable[Mapping[str, Any]]
    fields: Mapping[str, Any] = MappingProxyType({})
    text_field: str = "text"

    def other_fields(self, taken: Collection[str]) -> dict[str, Any]:
        """A field with a name that the format needs for itself is kept as `source_NAME`."""
        others = ((key, value) for key, value in self.fields.items() if key != self.text_field)
        return {f"source_{key}" if key in taken else key: value for key, value in others}


def write_texts(texts: Iterable[LabelledText], format_: str, notes: Notes) -> Iterator[str]:
    """The parts of a file in one of `TEXT_FORMATS`. Each text is written before the next is asked for."""
    return TEXT_FORMATS[format_](texts, notes)


def write_corpus(splits: Splits, format_: str, notes: Notes) -> Iterator[str]:
    """As `write_texts`. JSON Lines and CoNLL keep the corpus's own words."""
    if format_ == "jsonl":
        return jsonl_lines(splits)
    if format_ == "conll":
        return conll_lines(splits, notes)
    return write_texts((_as_text(row, names) for row, names in _named_rows(splits)), format_, notes)


def _named_rows(splits: Splits) -> Iterator[tuple[Sentence, dict[str, str]]]:
    """Where there are several splits, each row names its own."""
    for split, sentences in splits.items():
        for row in sentences:
            names = {"id": row.id, "doc_id": row.doc_id, "lang": row.lang}
            yield row, names | ({"split": split} if len(splits) > 1 else {})


def _as_text(row: Sentence, names: dict[str, str]) -> LabelledText:
    text, offsets = row.text, row.offsets
    if text is None or offsets is None:
        text, offsets = join_words(row.tokens, spaces_before(row.tokens))
    return LabelledText(text, [to_characters(span, offsets)._asdict() for span in row.spans], names)


def jsonl_lines(splits: Splits) -> Iterator[str]:
    """Loses nothing."""
    for row, names in _named_rows(splits):
        extra = {key: value for key, value in optional_cells(row).items() if value is not None}
        yield json_text(names | {"tokens": row.tokens, "ner_tags": row.tags} | extra) + "\n"


def conll_lines(splits: Splits, notes: Notes) -> Iterator[str]:
    """Word, tab, tag; an empty line after each sentence; `-DOCSTART-` where sentences form documents."""
    sentences = [sentence for split in splits.values() for sentence in split]
    if len(splits) > 1:
        notes.add("split, written one after another since CoNLL cannot name them (see @SPLIT)", "", len(splits))
    has_documents = len({(row.lang, row.doc_id) for row in sentences}) < len(sentences)
    # Words that a reader would take for a spreadsheet's quoting are quoted once more.
    must_quote = quoted_by_a_spreadsheet(word for row in sentences for word in row.tokens)
    document = None
    for row in sentences:
        if has_documents and document != (document := (row.lang, row.doc_id)):
            yield _NEW_DOCUMENT
        yield _conll_sentence(row, notes, must_quote=must_quote)


def _conll_sentence(row: Sentence, notes: Notes, *, must_quote: bool = False) -> str:
    lines = []
    for word, tag in zip(row.tokens, row.tags, strict=True):
        fitted = re.sub(r"[\t\r\n\0]", " ", word).strip(" ") or "_"
        if fitted != word:
            notes.add("word that is empty or holds a tab or line end, changed to fit a column", row.place)
        if must_quote and '"' in fitted:
            fitted = '"' + fitted.replace('"', '""') + '"'
        lines.append(f"{fitted}\t{tag}\n")
    return "".join(lines) + "\n"


def _conll(texts: Iterable[LabelledText], notes: Notes) -> Iterator[str]:
    """Each text is a document, unless it shares a `doc_id` with the one before."""
    options, document = ReadOptions(), None
    for number, item in enumerate(texts, 1):
        spans = [Span(entity["start"], entity["end"], entity["type"]) for entity in item.entities]
        for row in read_document(Document(item.text, spans, place=f"text {number}"), options, notes):
            if document != (document := item.fields.get("doc_id") or (number,)):
                yield _NEW_DOCUMENT
            yield _conll_sentence(row, notes)


def _jsonl(texts: Iterable[LabelledText], _: Notes) -> Iterator[str]:
    """The record as it came, and `entities`. In parts, so that a very long text is not copied."""
    for item in texts:
        others = [f"{json_text(key)}: {json_text(value)}, " for key, value in item.other_fields(["entities"]).items()]
        before = list(item.fields).index(item.text_field) if item.text_field in item.fields else len(others)
        yield f"{{{''.join(others[:before])}{json_text(item.text_field)}: "
        if item.text:
            yield '"'
            for start in range(0, len(item.text), _CHARACTERS_AT_ONCE):
                yield json_text(item.text[start : start + _CHARACTERS_AT_ONCE])[1:-1]
            yield '"'
        else:  # a missing text stays null
            yield json_text(item.fields.get(item.text_field, ""))
        yield f', {"".join(others[before:])}"entities": ['
        for number, entity in enumerate(item.entities):
            yield (", " if number else "") + json_text(entity)
        yield "]}\n"


def _with_text(texts: Iterable[LabelledText], notes: Notes) -> Iterator[LabelledText]:
    for item in texts:
        if item.text.strip():
            yield item
        else:
            notes.add("empty text, left out since there is nothing to label", "")


def _doccano(texts: Iterable[LabelledText], notes: Notes) -> Iterator[str]:
    """Its editor counts in UTF-16, and its export returns the other fields."""
    for item in _with_text(texts, notes):
        offsets = {} if counts_alike(item.text) else counted_as(UTF_16, item.text)
        label = [
            [*(offsets.get(entity[edge], entity[edge]) for edge in ("start", "end")), entity["type"]]
            for entity in item.entities
        ]
        record = {"text": item.text, "label": label} | ({STATED_COUNTING: UTF_16} if offsets else {})
        yield json_text(record | item.other_fields(["text", STATED_COUNTING, *SPAN_NAMES])) + "\n"


def _label_studio(texts: Iterable[LabelledText], notes: Notes) -> Iterator[str]:
    """An array of tasks with `predictions`, in code points. The names match `labelling_configuration`."""
    yield "["
    for count, item in enumerate(_with_text(texts, notes)):
        results = [_region(number, entity, item.text) for number, entity in enumerate(item.entities)]
        scores = [result["score"] for result in results if "score" in result]
        prediction = {"model_version": "xlmr-transfer", "result": results}
        task = {
            "data": {"text": item.text} | item.other_fields(["text", "label"]),
            "predictions": [prediction | ({"score": round(fmean(scores), 4)} if scores else {})],
        }
        yield f"{',' if count else ''}\n{json_text(task)}"
    yield "\n]\n"


def _region(number: int, entity: Mapping[str, Any], text: str) -> dict[str, Any]:
    start, end = entity["start"], entity["end"]
    value = {"start": start, "end": end, "text": text[start:end], "labels": [entity["type"]]}
    region = {"id": f"entity{number}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    return region | ({"score": entity["score"]} if "score" in entity else {})


def labelling_configuration(types: Iterable[str]) -> str:
    labels = "".join(f"    <Label value={quoteattr(type_)}/>\n" for type_ in types)
    return (
        "<View>\n"
        "  <Style>.htx-text { white-space: pre-wrap; }</Style>\n"
        f'  <Labels name="label" toName="text">\n{labels}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n'
        "</View>\n"
    )


def offer_labelling_configuration(types: Iterable[str], tasks: Path | None) -> None:
    """Label Studio's, as `NAME.labelling.xml` beside the file of tasks. If that cannot be, it is logged."""
    configuration = labelling_configuration(types)
    path = tasks.with_suffix(".labelling.xml") if tasks and tasks.is_file() else None
    if path and not path.exists():
        with output_file(path) as file:
            file.write(configuration.encode())
    if path and path.read_bytes() == configuration.encode():
        logger.info("paste %s into the project's Labeling Interface, then import %s", path, tasks)
    else:
        logger.info("paste this into the project's Labeling Interface, then import the tasks:\n%s", configuration)


TEXT_FORMATS: dict[str, Callable[[Iterable[LabelledText], Notes], Iterator[str]]] = {
    "jsonl": _jsonl,
    "conll": _conll,
    "doccano": _doccano,
    "label-studio": _label_studio,
}
