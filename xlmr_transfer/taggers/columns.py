"""Tagging a column of a `datasets` object."""

from collections.abc import Callable, Sequence
from typing import Any

from datasets import DatasetDict, Features, IterableDatasetDict, List, Value

from xlmr_transfer.errors import UserError

_ENTITY = {
    "start": Value("int64"),
    "end": Value("int64"),
    "type": Value("string"),
    "text": Value("string"),
    "score": Value("float64"),
}

Tag = Callable[[Sequence[str | None]], Any]


def with_entities(rows: Any, column: str, tag: Tag, **options: Any) -> Any:
    """`datasets` names the cached result for the pickle of `tag`, and so for the model behind it."""
    if isinstance(rows, DatasetDict | IterableDatasetDict):
        return type(rows)({split: with_entities(part, column, tag, **options) for split, part in rows.items()})
    if rows.features is not None:  # a stream may not know its columns yet
        if column not in rows.features:
            raise UserError(f"the data set has no column {column}. Give column= one of {', '.join(rows.features)}.")
        if "entities" in rows.features:
            rows = rows.rename_column("entities", "source_entities")
        # Stated, since a first batch with no entities would not show their type.
        options["features"] = Features(rows.features | {"entities": List(_ENTITY)})
    return rows.with_format(None).map(_tag_batch, input_columns=column, batched=True, fn_kwargs={"tag": tag}, **options)


def _tag_batch(texts: Sequence[str | None], tag: Tag) -> dict[str, Any]:
    return {"entities": tag(texts)}
