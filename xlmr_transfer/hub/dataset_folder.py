"""A corpus as Parquet: one table, or a folder that `datasets` and the Hub's viewer open as it is."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, Features, List, Value

from xlmr_transfer.corpora.rows import Sentence, Splits, to_dataset, to_datasets, types_of
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.card_text import without_folders
from xlmr_transfer.hub.dataset_card import data_file, dataset_card
from xlmr_transfer.hub.model_files import CARD_FILE
from xlmr_transfer.ownership import replacing

logger = logging.getLogger(__name__)

FORMAT_KEY, FORMAT = b"xlmr_transfer.corpus", b"1"
# The viewer refuses a row group of over 300 MB, and reads a whole one to show a page.
_GROUP_BYTES, _GROUP_ROWS = 2**25, 5000
_ENTITIES = {"entities": List({"text": Value("string"), "type": Value("string")})}


def parquet_table(sentences: Sequence[Sentence], types: Iterable[str]) -> pa.Table:
    """The one row shape and a readable `entities` column, with the label names in the schema."""
    return _with_entities(to_dataset(sentences, types), sentences)


def write_parquet(table: pa.Table, path: Path | BinaryIO) -> None:
    rows = _GROUP_BYTES * table.num_rows // max(1, table.nbytes)
    pq.write_table(table, path, row_group_size=max(1, min(rows, _GROUP_ROWS)), write_page_index=True)


def write_dataset_folder(splits: Splits, folder: Path, *, title: str, licence: str, description: str = "") -> None:
    """Write `<lang>/<split>.parquet` and a card with one config for each language."""
    languages = _by_language(splits)
    files = {data_file(lang, name): rows for lang, named in languages.items() for name, rows in named.items()}
    datasets = to_datasets(dict(files), types_of(chain.from_iterable(files.values())))
    features = Features(next(iter(datasets.values())).features | _ENTITIES)
    title = without_folders(title) if Path(title).anchor else title
    card = dataset_card(languages, features, title, licence, description)
    with replacing(folder) as draft:
        for name, sentences in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            write_parquet(_with_entities(datasets[name], sentences), draft / name)
        (draft / CARD_FILE).write_text(card, encoding="utf-8")


def _with_entities(rows: Dataset, sentences: Sequence[Sentence]) -> pa.Table:
    schema = Features(rows.features | _ENTITIES).arrow_schema
    entities = [[{"text": row.mention(span), "type": span.type} for span in row.spans] for row in sentences]
    columns = [*rows.data.columns, pa.array(entities, schema.field("entities").type)]
    features = json.dumps(json.loads(schema.metadata[b"huggingface"], object_hook=_in_older_words)).encode()
    return pa.Table.from_arrays(columns, schema=schema.with_metadata({b"huggingface": features, FORMAT_KEY: FORMAT}))


def _in_older_words(feature: dict[str, Any]) -> Any:
    """`datasets` knows `List` only from version 4, and every version knows these. A `Sequence` takes no dict."""
    if feature.get("_type") != "List":
        return feature
    return feature | {"_type": "Sequence"} if "_type" in feature["feature"] else [feature["feature"]]


def _by_language(splits: Splits) -> dict[str, Splits]:
    languages: dict[str, Splits] = defaultdict(lambda: defaultdict(list))
    for split, name in _split_names(splits).items():
        for sentence in splits[split]:
            languages[sentence.lang][name].append(sentence)
    if not languages:
        raise UserError("there is no sentence to write. Check the corpus.")
    for lang in languages:
        if not re.fullmatch(r"[^\W_][\w.-]*", lang):
            raise UserError(f"the language {lang!r} cannot name a folder. Use a code such as uk or sr-Latn.")
    return languages


def _split_names(splits: Iterable[str]) -> dict[str, str]:
    """`datasets` takes word characters only, and keeps `all` for itself."""
    names: dict[str, str] = {}
    for split in splits:
        name = "all_rows" if split.lower() == "all" else re.sub(r"\W", "_", split) or "train"
        if name in names.values():
            raise UserError(f"two splits would both be named {name}. Rename {split!r}, with word characters only.")
        if name != split:
            logger.info("the split %r is written as %s, since the Hub refuses its name", split, name)
        names[split] = name
    return names
