"""What is written in each format, by us or as other tools do, reads back the same."""

import csv
import json
import tempfile
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading import opened, write
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bsnlp import Mention, format_listing
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.writers import conll_lines, jsonl_lines
from xlmr_transfer.hub.dataset_folder import parquet_table
from xlmr_transfer.text.spans import to_characters, to_spans
from xlmr_transfer.text.words import join_words

TAGS = st.sampled_from(["O", "O", "B-PER", "I-PER", "B-nam_loc", "I-nam_loc"])
ANY_WORD = st.text("aŁя1#\"',;=|-\u00a0\u200b\u2028", min_size=1, max_size=4) | st.sampled_from(["O", "NULL", "tag"])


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


def standoff_files(text, spans):
    rows = [(start, end, type_.upper(), text[start:end]) for start, end, type_, _ in spans]
    return {
        "doccano": {"a.jsonl": json.dumps({"text": text, "label": [row[:3] for row in rows]})},
        "brat": {"a.txt": text, "a.ann": "".join("T1\t{2} {0} {1}\t{3}\n".format(*row) for row in rows)},
        "slavicner": {
            "raw/a.txt": text,
            "ner/a.tsv": "".join("{0}\t{1}\t{3}\tx\t{2}\t1\n".format(*row) for row in rows),
        },
        "bsnlp": {
            "raw/a": "1\npl\n\n\n" + text,
            "annotated/a": format_listing("1", [Mention(row[3], row[2]) for row in rows]),
        },
    }


@pytest.mark.parametrize("kind", ["doccano", "brat", "slavicner", "bsnlp"])
@given(sentences=corpora(st.text("aŁя", min_size=1, max_size=3)))
def test_formats_of_text_and_mentions(kind, sentences):
    # Numbered, since BSNLP's lists can only tell words apart by their spelling.
    words = [f"{word}{number}" for number, word in enumerate(sentences[0].tokens)]
    text, offsets = join_words(words, [True] * len(words))
    files = standoff_files(text, [to_characters(span, offsets) for span in sentences[0].spans])[kind]
    with tempfile.TemporaryDirectory() as folder:
        (read,) = opened(write(Path(folder), files)).split("all")
    assert (read.tokens, read.tags) == (words, [tag.upper() for tag in sentences[0].tags])
