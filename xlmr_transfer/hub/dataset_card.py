"""The card of a data-set folder: what `datasets` and the viewer read to find its files."""

from collections.abc import Mapping

from datasets import DatasetInfo, Features
from datasets.info import DatasetInfosDict
from huggingface_hub import DatasetCardData

from xlmr_transfer.corpora.rows import Splits, count_words
from xlmr_transfer.hub.card_text import escaped, language_codes, one_line, table, without_tokens
from xlmr_transfer.hub.licences import card_fields

_COLUMNS = (
    "Each row is a sentence. `ner_tags` has an IOB2 tag for each of its `tokens`, "
    "and `entities` lists the same mentions with their types."
)


def data_file(lang: str, split: str) -> str:
    return f"{lang}/{split}.parquet"


def dataset_card(
    languages: Mapping[str, Splits], features: Features, title: str, licence: str, description: str
) -> str:
    metadata = DatasetCardData(
        pretty_name=one_line(title),
        language=language_codes(languages) or None,
        **card_fields(licence),
        task_categories=["token-classification"],
        task_ids=["named-entity-recognition"],
        configs=[
            {"config_name": lang, "data_files": [{"split": name, "path": data_file(lang, name)} for name in splits]}
            for lang, splits in languages.items()
        ],
    )
    DatasetInfosDict({lang: DatasetInfo(features=features) for lang in languages}).to_dataset_card_data(metadata)
    counts = [
        [lang, name, len(rows), count_words(rows), sum(len(row.spans) for row in rows)]
        for lang, splits in languages.items()
        for name, rows in splits.items()
    ]
    blocks = [
        f"---\n{metadata.to_yaml()}\n---",
        f"# {escaped(title)}",
        *map(escaped, description.split("\n\n")),
        _COLUMNS,
        table([["language", "split", "sentences", "words", "entities"], *counts]),
        f"Labels: {escaped(', '.join(features['ner_tags'].feature.names))}.",
        f"Licence: {escaped(licence or metadata.license)}.",
    ]
    return without_tokens("\n\n".join(filter(None, blocks)) + "\n")
