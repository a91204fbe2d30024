"""The one row shape, as a `datasets.Dataset` for users and as a `Sentence` for our own code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from datasets import ClassLabel, Dataset, Features, List, Value

from xlmr_transfer.text.spans import Span, label_names, to_characters, to_spans, to_tags

UNKNOWN_LANGUAGE = "und"
WHOLE = "all"  # the name of a corpus taken whole, as if it were a split


@dataclass(slots=True)
class Sentence:
    tokens: list[str]
    spans: list[Span]
    doc_id: str = ""
    lang: str = UNKNOWN_LANGUAGE
    id: str = ""
    text: str | None = None
    offsets: list[tuple[int, int]] | None = None  # of the tokens in `text`
    place: str = field(default="", compare=False)  # the file and line, for messages
    split: str = field(default="", compare=False)  # where its file names one

    @property
    def tags(self) -> list[str]:
        return to_tags(self.spans, len(self.tokens))

    def mention(self, span: Span) -> str:
        """A span as it was written."""
        if self.text is None or self.offsets is None:
            return " ".join(self.tokens[span.start : span.end])
        start, end, *_ = to_characters(span, self.offsets)
        return self.text[start:end]


Splits = dict[str, list[Sentence]]


def types_of(sentences: Iterable[Sentence]) -> list[str]:
    return sorted({span.type for sentence in sentences for span in sentence.spans})


def count_words(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)


_OPTIONAL = {"text": Value("string"), "offsets": List(List(Value("int32"))), "entity_ids": List(Value("string"))}


def optional_cells(sentence: Sentence) -> dict[str, Any]:
    ids = [span.entity_id for span in sentence.spans]
    return {"text": sentence.text, "offsets": sentence.offsets, "entity_ids": ids if any(ids) else None}


def to_datasets(splits: Mapping[str, Sequence[Sentence]], types: Iterable[str]) -> dict[str, Dataset]:
    """All splits get the same features. An optional column is there if any sentence has a use for it."""
    labels = label_names(types)
    ids = {label: index for index, label in enumerate(labels)}
    tables = {
        split: [
            {"id": row.id, "doc_id": row.doc_id, "lang": row.lang, "tokens": row.tokens}
            | {"ner_tags": [ids[tag] for tag in row.tags]}
            | optional_cells(row)
            for row in sentences
        ]
        for split, sentences in splits.items()
    }
    features = Features(
        {name: Value("string") for name in ("id", "doc_id", "lang")}
        | {"tokens": List(Value("string")), "ner_tags": List(ClassLabel(names=labels))}
        | {
            name: feature
            for name, feature in _OPTIONAL.items()
            if any(row[name] is not None for rows in tables.values() for row in rows)
        }
    )
    schema = features.arrow_schema
    return {split: Dataset(pa.Table.from_pylist(rows, schema)) for split, rows in tables.items()}


def to_dataset(sentences: Sequence[Sentence], types: Iterable[str] | None = None) -> Dataset:
    return to_datasets({"": sentences}, types_of(sentences) if types is None else types)[""]


def from_dataset(rows: Dataset) -> list[Sentence]:
    labels = rows.features["ner_tags"].feature.names
    sentences = []
    for row in rows.with_format("arrow")[:].to_pylist():
        spans = to_spans([labels[tag] for tag in row["ner_tags"]])
        if row.get("entity_ids"):
            spans = [span._replace(entity_id=id_) for span, id_ in zip(spans, row["entity_ids"], strict=True)]
        offsets = row.get("offsets") and [(start, end) for start, end in row["offsets"]]
        sentences.append(
            Sentence(row["tokens"], spans, row["doc_id"], row["lang"], row["id"], row.get("text"), offsets)
        )
    return sentences
