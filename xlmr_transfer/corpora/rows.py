"""The one row shape, as a `datasets.Dataset` for users and as a `Sentence` for our own code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from xlmr_transfer.text.spans import OUTSIDE, Span, label_names, to_characters, to_spans, to_tags, types_in

if TYPE_CHECKING:
    from datasets import Dataset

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
    ballots: dict[str, list[float]] | None = None  # for O and each type, its share of each word
    coverage: float | None = None  # the share of words that a link or a lexicon reached
    is_guess: bool = False  # a model labelled it from its text alone, so whoever learns it has not seen its answers
    place: str = field(default="", compare=False)  # the file and line, for messages
    split: str = field(default="", compare=False)  # where its file names one

    @property
    def tags(self) -> list[str]:
        return to_tags(self.spans, len(self.tokens))

    def ballot_rows(self, types: Sequence[str]) -> np.ndarray:
        """For each word, its shares of O and of `types`. The share of any other type goes to O."""
        rows = np.zeros((len(self.tokens), 1 + len(types)))
        for type_, shares in (self.ballots or {}).items():
            rows[:, 1 + types.index(type_) if type_ in types else 0] += shares
        return rows

    def mention(self, span: Span) -> str:
        """A span as it was written."""
        if self.text is None or self.offsets is None:
            return " ".join(self.tokens[span.start : span.end])
        start, end, *_ = to_characters(span, self.offsets)
        return self.text[start:end]


Splits = dict[str, list[Sentence]]


def types_of(sentences: Iterable[Sentence]) -> list[str]:
    named = (chain((span.type for span in row.spans), row.ballots or ()) for row in sentences)
    return sorted(set(chain.from_iterable(named)) - {OUTSIDE})


def count_entities(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.spans) for sentence in sentences)


def count_words(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)


def optional_cells(sentence: Sentence) -> dict[str, Any]:
    ids = [span.entity_id for span in sentence.spans]
    return {
        "text": sentence.text,
        "offsets": sentence.offsets,
        "entity_ids": ids if any(ids) else None,
        "ballots": sentence.ballots,
        "coverage": sentence.coverage,
    }


def to_datasets(splits: Mapping[str, Sequence[Sentence]], types: Iterable[str]) -> dict[str, "Dataset"]:
    """All splits get the same features. An optional column is there if any sentence has a use for it."""
    # Imported here, since tagging writes sentences too, and starts without them.
    import pyarrow as pa
    from datasets import ClassLabel, Dataset, Features, List, Value

    optional = {
        "text": Value("string"),
        "offsets": List(List(Value("int32"))),
        "entity_ids": List(Value("string")),
        "ballots": List(List(Value("float64"))),
        "coverage": Value("float64"),
    }
    labels = label_names(types)
    ids = {label: index for index, label in enumerate(labels)}
    tables = {
        split: [
            {"id": row.id, "doc_id": row.doc_id, "lang": row.lang, "tokens": row.tokens}
            | {"ner_tags": [ids[tag] for tag in row.tags]}
            | optional_cells(row)
            | {"ballots": row.ballots and row.ballot_rows(types_in(labels)).tolist()}
            for row in sentences
        ]
        for split, sentences in splits.items()
    }
    features = Features(
        {name: Value("string") for name in ("id", "doc_id", "lang")}
        | {"tokens": List(Value("string")), "ner_tags": List(ClassLabel(names=labels))}
        | {
            name: feature
            for name, feature in optional.items()
            if any(row[name] is not None for rows in tables.values() for row in rows)
        }
    )
    schema = features.arrow_schema
    return {split: Dataset(pa.Table.from_pylist(rows, schema)) for split, rows in tables.items()}


def to_dataset(sentences: Sequence[Sentence], types: Iterable[str] | None = None) -> "Dataset":
    return to_datasets({"": sentences}, types_of(sentences) if types is None else types)[""]


def ballots_by_type(rows: Sequence[Sequence[float]], labels: Sequence[str]) -> dict[str, list[float]]:
    """From the column, in which each word has its shares of O and of the labels' types in alphabetical order."""
    return dict(zip([OUTSIDE, *types_in(labels)], map(list, zip(*rows, strict=True)), strict=True))


def from_dataset(rows: "Dataset") -> list[Sentence]:
    labels = rows.features["ner_tags"].feature.names
    sentences = []
    for row in rows.with_format("arrow")[:].to_pylist():
        spans = to_spans([labels[tag] for tag in row["ner_tags"]])
        if row.get("entity_ids"):
            spans = [span._replace(entity_id=id_) for span, id_ in zip(spans, row["entity_ids"], strict=True)]
        offsets = row.get("offsets") and [(start, end) for start, end in row["offsets"]]
        ballots = row.get("ballots") and ballots_by_type(row["ballots"], labels)
        names = row["doc_id"], row["lang"], row["id"]
        sentences.append(Sentence(row["tokens"], spans, *names, row.get("text"), offsets, ballots, row.get("coverage")))
    return sentences
