"""What is written in each format, by us or as other tools do, reads back the same."""

import csv
import json
import tempfile
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading import opened, write
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bsnlp import Mention, format_listing
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.writers import TEXT_FORMATS, LabelledText, conll_lines, jsonl_lines, write_texts
from xlmr_transfer.hub.dataset_folder import parquet_table
from xlmr_transfer.text.spans import Span, to_spans
from xlmr_transfer.text.words import split_words

TYPES = ["", "PER", "LOC"]
TAGS = st.sampled_from(["O", "O", "B-PER", "I-PER", "B-nam_loc", "I-nam_loc"])
ANY_WORD = st.text("aŁя1#\"',;=|-\u00a0\u200b\u2028", min_size=1, max_size=4) | st.sampled_from(
    ["O", "NULL", "tag", "😀", "ọ\u0300"]
)


def corpora(words):
    rows = st.lists(st.lists(st.tuples(words, TAGS), min_size=1, max_size=6), min_size=1, max_size=4)
    return rows.map(lambda rows: [Sentence([w for w, _ in row], to_spans([t for _, t in row])) for row in rows])


def table(sentences):
    return [["token", "tag"], *(row for s in sentences for row in [*zip(s.tokens, s.tags, strict=True), ()])]


def write_csv(sentences, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(table(sentences))


def write_xlsx(sentences, path):
    book = openpyxl.Workbook()
    for row in table(sentences):
        book.active.append(row)
    book.save(path)


def write_conll(sentences, path):
    for number, sentence in enumerate(sentences):
        sentence.doc_id = str(number)
    path.write_bytes("".join(conll_lines({"all": sentences}, Notes())).encode())


WRITERS = {
    "conll": write_conll,
    "jsonl": lambda sentences, path: path.write_bytes("".join(jsonl_lines({"all": sentences})).encode()),
    "parquet": lambda sentences, path: pq.write_table(parquet_table(sentences, ["PER", "nam_loc"]), path),
    "csv": write_csv,
    "xlsx": write_xlsx,
}


@pytest.mark.parametrize("suffix", WRITERS)
@given(sentences=corpora(ANY_WORD))
def test_formats_of_words_and_tags(suffix, sentences):
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[suffix](sentences, path := Path(folder, f"a.{suffix}"))
        read = opened(path).split("all")
    assert [(row.tokens, row.tags) for row in read] == [(row.tokens, row.tags) for row in sentences]


def utf_16(text):
    return len(text.encode("utf-16-le")) // 2


def graphemes(text):
    return len(regex.findall(r"\X", text))


@st.composite
def documents(draw):
    """Words are numbered, since BSNLP's lists can only tell them apart by their spelling."""
    stems = st.lists(st.sampled_from(["a", "Ł", "я", "𐐔", "ọ\u0300", "е\u0301"]), min_size=1, max_size=3).map("".join)
    gaps = st.sampled_from([" ", " ", ", ", ". ", "\r\n", ".\r\n\r\n", " 😀 ", " 👩\u200d🚀 ", " ❤\ufe0f "])
    text, spans = "", []
    for number, (gap, words, type_) in enumerate(
        draw(st.lists(st.tuples(gaps, st.lists(stems, min_size=1, max_size=2), st.sampled_from(TYPES)), min_size=1))
    ):
        name = " ".join(f"W{word}{number}" for word in words)
        spans += [Span(len(text + gap), len(text + gap + name), type_)] if type_ else []
        text += gap + name
    return text, spans


def ours(format_):
    def files(text, spans):
        entities = [
            {"start": start, "end": end, "type": type_, "text": text[start:end]} for start, end, type_, _ in spans
        ]
        return {"a.txt": "".join(write_texts([LabelledText(text, entities)], format_, Notes()))}

    return files


def counted(length, form):
    """Files as other tools write them, with offsets that count by `length`."""

    def files(text, spans):
        return form(
            text, [(length(text[:start]), length(text[:end]), kind, text[start:end]) for start, end, kind, _ in spans]
        )

    return files


def brat(text, rows):
    return {"a.txt": text, "a.ann": "".join("T1\t{2} {0} {1}\t{3}\r\n".format(*row) for row in rows)}


def slavicner(text, rows):
    return {"raw/a.txt": text, "ner/a.tsv": "".join("{0}\t{1}\t{3}\tx\t{2}\t1\n".format(*row) for row in rows)}


def bsnlp(text, rows):
    return {
        "raw/a": "1\npl\n\n\n" + text,
        "annotated/a": format_listing("1", [Mention(row[3], row[2]) for row in rows]),
    }


def json_min(text, rows):
    label = [{"start": start, "end": end, "text": name, "labels": [type_]} for start, end, type_, name in rows]
    return {"a.json": json.dumps([{"text": text, "id": 1, "annotator": 1, "annotation_id": 1, "ner": label}])}


def webanno(text, spans):
    rows = ["#FORMAT=WebAnno TSV 3.3", "#T_SP=webanno.custom.Name|kind", "", ""]
    for number, (start, end) in enumerate(split_words(text), 1):
        kinds = [f"{span.type}[{span.start}]" for span in spans if span.start <= start < span.end]
        rows.append(
            f"1-{number}\t{utf_16(text[:start])}-{utf_16(text[:end])}\t{text[start:end]}\t{''.join(kinds) or '_'}\t"
        )
    return {"a.tsv": "\r\n".join(rows)}


TEXT_WRITERS = {
    **{f"our {format_}": ours(format_) for format_ in TEXT_FORMATS},
    "brat": counted(len, brat),
    "brat in UTF-16": counted(utf_16, brat),
    "brat before CRLF": counted(lambda text: len(text.replace("\r", "")), brat),
    "slavicner": counted(len, slavicner),
    "bsnlp": counted(len, bsnlp),
    "JSON-MIN": counted(len, json_min),
    "JSON-MIN in graphemes": counted(graphemes, json_min),
    "webanno": webanno,
}


@pytest.mark.parametrize("kind", TEXT_WRITERS)
@settings(max_examples=25)
@given(document=documents())
def test_formats_of_text_and_mentions(kind, document):
    text, spans = document
    with tempfile.TemporaryDirectory() as folder:
        read = opened(write(Path(folder), TEXT_WRITERS[kind](text, spans))).split("all")
    assert [word for row in read for word in row.tokens] == [text[start:end] for start, end in split_words(text)]
    found = [(row.mention(span), span.type) for row in read for span in row.spans]
    assert found == [(text[span.start : span.end], span.type) for span in spans]
