"""Records, as JSON Lines, Parquet and `datasets` have them: tokens with tags, or text with character spans."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, Features

from xlmr_transfer.corpora.limits import check_size
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.json_values import json_values
from xlmr_transfer.corpora.readers.label_studio import plain_records
from xlmr_transfer.corpora.readers.layout import TOKEN_NAMES, tag_column_names
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.readers.span_records import NO_WORDS, Record, read_span_records
from xlmr_transfer.corpora.readers.tagged import Tagged, interpret
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence, ballots_by_type
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.text.spans import OUTSIDE, split_tag


def read_json(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    records = plain_records(json_values(read_lines(path, options.encoding), str(path)), path.name, notes)
    return _read_records(records, path.name, {}, options, notes)


def read_parquet(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    try:
        file = pq.ParquetFile(path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(f"{path}, unpacked,", sum(group.total_byte_size for group in groups))
        return _read_arrow(
            file.iter_batches(), Features.from_arrow_schema(file.schema_arrow), path.name, options, notes
        )
    except pa.ArrowException as error:
        raise UserError(f"{path} is not readable as Parquet: {first_line(error)}") from error


def read_dataset(rows: Dataset, name: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    return _read_arrow(rows.with_format("arrow").iter(4096), rows.features, name, options, notes)


def _read_arrow(
    batches: Iterable[Any], features: Features, name: str, options: ReadOptions, notes: Notes
) -> list[Sentence]:
    label_names = {key: getattr(getattr(feature, "feature", None), "names", None) for key, feature in features.items()}
    records = (record for batch in batches for record in batch.to_pylist())
    return _read_records(enumerate(records, 1), name, label_names, options, notes)


def _read_records(
    records: Iterable[tuple[int, Any]], name: str, label_names: dict[str, Any], options: ReadOptions, notes: Notes
) -> list[Sentence]:
    read: list[tuple[Record, list[Sentence]]] = []
    with_spans: dict[int, Record] = {}  # these wait until the whole file shows how it counts offsets
    tagged: list[Tagged] = []
    entity_ids = []
    for line, fields in records:
        place = f"{name}:{line}"
        if isinstance(fields, list) and len(fields) == 2 and isinstance(fields[1], dict):
            fields = {"text": fields[0]} | fields[1]  # spaCy's training pairs
        if not isinstance(fields, dict):
            raise UserError(f"{place}: not an object. Give tokens with ner_tags, or text with entities.")
        record, found = Record(fields, place), []
        token_key = record.list_key(options.token_column, TOKEN_NAMES)
        tag_key = record.list_key(options.tag_column, tag_column_names(options))
        if not (token_key and tag_key) or any(isinstance(token, dict) for token in fields[token_key]):
            with_spans[len(read)] = record
        elif fields[token_key] or fields[tag_key]:
            labels = label_names.get(tag_key)
            if not labels or labels[0] == "0":  # as a ClassLabel has them when it was given only a count
                labels = options.tag_names
            tags = _tag_names(fields[tag_key], labels, place)
            found = [_from_tokens(record, fields[token_key], tags)]
            _add_ballots(found[0], fields, labels)
            tagged.append(Tagged(found[0], tags, [line] * len(tags)))
            entity_ids.append(fields.get("entity_ids"))
        else:
            notes.add(NO_WORDS, place)
        read.append((Record({key: fields.get(key) for key in ("lang", "split")}, place), found))
    for at, found in zip(with_spans, read_span_records(list(with_spans.values()), options, notes), strict=True):
        read[at][1].extend(found)
    for sentence, ids in zip(interpret(tagged, name, options.scheme, notes), entity_ids, strict=True):
        if isinstance(ids, list) and len(ids) == len(sentence.spans):
            sentence.spans = [span._replace(entity_id=str(id_)) for span, id_ in zip(sentence.spans, ids, strict=True)]
        _follow_tags(sentence, notes)
    for record, found in read:
        for sentence in found:
            sentence.lang, sentence.split = record.string("lang") or UNKNOWN_LANGUAGE, record.string("split")
    return [sentence for _, found in read for sentence in found]


def _tag_names(tags: list[Any], names: Sequence[str], place: str) -> list[str]:
    numbers = [tag for tag in tags if not (tag is None or isinstance(tag, str))]
    # -1 and -100 stand for a missing label, which is repaired like any invalid tag.
    if not all(isinstance(number, int) and names and number < len(names) for number in numbers):
        raise UserError(
            f"{place}: the tags are not names{f', and only {len(names)} are named' if names else ''}. "
            "Name each number from 0 on, as in --tag-names O B-PER I-PER."
        )
    named = dict(enumerate(names)) if numbers else {}
    return ["" if tag is None else str(named.get(tag, tag)).strip() for tag in tags]


def _from_tokens(record: Record, tokens: list[Any], tags: list[str]) -> Sentence:
    place = record.place
    if len(tokens) != len(tags):
        raise UserError(f"{place}: {len(tokens)} tokens but {len(tags)} tags. Give each token one tag.")
    if not all(isinstance(token, str) for token in tokens):
        raise UserError(f"{place}: a token is not a string. Put it in quotes.")
    sentence = Sentence(tokens, [], record.string("doc_id"), id=record.string("id"), place=place)
    text, offsets = record.fields.get("text"), record.fields.get("offsets")
    if isinstance(text, str) and offsets is not None:
        try:
            sentence.text, sentence.offsets = text, [(start, end) for start, end in offsets]
            fits = [text[start:end] for start, end in sentence.offsets] == tokens
        except (TypeError, ValueError):
            fits = False
        if not fits:
            raise UserError(f"{place}: the offsets do not give the tokens. Mend them or remove them.")
    return sentence


def _add_ballots(sentence: Sentence, record: dict[str, Any], labels: Sequence[str]) -> None:
    """JSON has them by type; a table has them by word, and its label names say which type is which."""
    ballots, coverage = record.get("ballots"), record.get("coverage")
    try:
        sentence.coverage = None if coverage is None else float(coverage)
        if ballots is not None:
            sentence.ballots = ballots if isinstance(ballots, dict) else ballots_by_type(ballots, labels)
            shares = np.array(list(sentence.ballots.values()), float).reshape(-1, len(sentence.tokens))
            if len(shares) != len(sentence.ballots) or shares.min() < 0 or not np.allclose(shares.sum(0), 1, atol=0.01):
                raise ValueError
    except (TypeError, ValueError):
        raise UserError(
            f"{sentence.place}: ballots give each word shares of O and the types that add up to 1, and coverage is a "
            "number. Mend them or remove them."
        ) from None


def _follow_tags(sentence: Sentence, notes: Notes) -> None:
    """Training reads the ballots, so a tag that someone has corrected must overrule its word's."""
    if not (ballots := sentence.ballots):
        return
    for word, tag in enumerate(sentence.tags):
        type_ = split_tag(tag)[1] or OUTSIDE
        own = ballots.setdefault(type_, [0.0] * len(sentence.tokens))
        if own[word] < max(shares[word] for shares in ballots.values()):
            notes.add("ballot that its tag overrules", sentence.place)
            for shares in ballots.values():
                shares[word] = float(shares is own)
