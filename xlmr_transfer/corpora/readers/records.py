"""Records, as JSON Lines, Parquet and `datasets` have them: tokens with tags, or text with character spans."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from datasets import Dataset, Features

from xlmr_transfer.corpora.limits import check_size
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.documents import read_document
from xlmr_transfer.corpora.readers.layout import TAG_NAMES, TOKEN_NAMES
from xlmr_transfer.corpora.readers.lines import read_lines, read_text
from xlmr_transfer.corpora.readers.tagged import Tagged, interpret
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence, ballots_by_type
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.text.spans import OUTSIDE, Span, split_tag

_SPAN_NAMES = ("entities", "spans", "ents", "label", "labels", "annotations")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(path: Path, options: ReadOptions, notes: Notes) -> list[Sentence]:
    return _read_records(_json_records(path, options.encoding), path.name, {}, options, notes)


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


def _json_records(path: Path, encoding: str) -> Iterator[tuple[int, Any]]:
    """One value to a line; or else one value in all, such as an array of records."""
    is_first = True
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            value = _parse(line, path, number)
        except UserError:
            if not is_first or line.rstrip().endswith("}"):
                raise
            value = _parse(read_text(path, encoding), path, 1)
            yield from enumerate(value if isinstance(value, list) else [value], 1)
            return
        is_array = isinstance(value, list) and not any(isinstance(item, str) for item in value)
        yield from ((number, record) for record in (value if is_array else [value]))
        is_first = False


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        value = json.loads(text)
        if _ESCAPED_SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise UserError(f"{path}:{line + error.lineno - 1}: not JSON ({error.msg}). Mend this line.") from error
    except (UnicodeEncodeError, RecursionError) as error:
        raise UserError(f"{path}:{line}: half of a character, or nesting without end. Mend this line.") from error
    return value


def _read_arrow(
    batches: Iterable[Any], features: Features, name: str, options: ReadOptions, notes: Notes
) -> list[Sentence]:
    label_names = {key: getattr(getattr(feature, "feature", None), "names", None) for key, feature in features.items()}
    records = (record for batch in batches for record in batch.to_pylist())
    return _read_records(enumerate(records, 1), name, label_names, options, notes)


def _read_records(
    records: Iterable[tuple[int, Any]], name: str, label_names: dict[str, Any], options: ReadOptions, notes: Notes
) -> list[Sentence]:
    sentences: list[Sentence] = []
    tagged: list[Tagged] = []
    entity_ids = []
    for line, record in records:
        place = f"{name}:{line}"
        if isinstance(record, list) and len(record) == 2 and isinstance(record[1], dict):
            record = {"text": record[0]} | record[1]  # spaCy's training pairs
        if not isinstance(record, dict):
            raise UserError(f"{place}: not an object. Give tokens with ner_tags, or text with entities.")
        token_key, tag_key = (
            _key(record, options.token_column, TOKEN_NAMES),
            _key(record, options.tag_column, TAG_NAMES),
        )
        if token_key and tag_key and not any(isinstance(token, dict) for token in record[token_key]):
            tags = _tag_names(record[tag_key], label_names.get(tag_key), place)
            found = [_from_tokens(record, record[token_key], tags, place)] if record[token_key] or tags else []
            for sentence in found:
                _add_ballots(sentence, record, label_names.get(tag_key) or [])
            tagged += [Tagged(sentence, tags, [line] * len(tags)) for sentence in found]
            entity_ids += [record.get("entity_ids")] * len(found)
        else:
            found = _from_text(record, _key(record, options.tag_column, _SPAN_NAMES), place, notes)
        if not found:
            notes.add("record with no words, left out", place)
        for sentence in found:
            sentence.lang = str(record.get("lang") or UNKNOWN_LANGUAGE)
            sentence.split = str(record.get("split") or "")
        sentences += found
    for sentence, ids in zip(interpret(tagged, name, options.scheme, notes), entity_ids, strict=True):
        if isinstance(ids, list) and len(ids) == len(sentence.spans):
            sentence.spans = [span._replace(entity_id=str(id_)) for span, id_ in zip(sentence.spans, ids, strict=True)]
        _follow_tags(sentence, notes)
    return sentences


def _key(record: dict[str, Any], chosen: str | int | None, usual: Sequence[str]) -> str | None:
    """The key of a list: the user's choice, or else one of the usual ones."""
    keys = {key.strip().lower(): key for key, value in record.items() if isinstance(value, list)}
    found = [keys[key] for key in (usual if chosen is None else [str(chosen).lower()]) if key in keys]
    return next((key for key in found if record[key]), next(iter(found), None))


def _tag_names(tags: list[Any], names: list[str] | None, place: str) -> list[str]:
    if names is not None:
        return [names[tag] if tag is not None and 0 <= tag < len(names) else str(tag) for tag in tags]
    if not all(tag is None or isinstance(tag, str) for tag in tags):
        raise UserError(f"{place}: the tags are not names. Write them as O and B-PER, or give them a ClassLabel.")
    return [(tag or "").strip() for tag in tags]


def _text_of(record: dict[str, Any], key: str) -> str:
    return "" if record.get(key) is None else str(record[key])


def _from_tokens(record: dict[str, Any], tokens: list[Any], tags: list[str], place: str) -> Sentence:
    if len(tokens) != len(tags):
        raise UserError(f"{place}: {len(tokens)} tokens but {len(tags)} tags. Give each token one tag.")
    if not all(isinstance(token, str) for token in tokens):
        raise UserError(f"{place}: a token is not a string. Put it in quotes.")
    sentence = Sentence(tokens, [], _text_of(record, "doc_id"), id=_text_of(record, "id"), place=place)
    text, offsets = record.get("text"), record.get("offsets")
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


def _from_text(record: dict[str, Any], key: str | None, place: str, notes: Notes) -> list[Sentence]:
    text = record.get("text", record.get("data"))
    # Prodigy leaves `spans` out where there are none, but always has an `answer`.
    says_none = "answer" in record or any(name in record and record[name] is None for name in _SPAN_NAMES)
    if not isinstance(text, str) or (key is None and not says_none):
        raise UserError(
            f"{place}: found neither tokens with ner_tags nor text with entities among {', '.join(record)}. "
            "Name the keys with --token-column and --tag-column."
        )
    if record.get("answer", "accept") != "accept":
        notes.add("record that its annotator did not accept, left out", place)
        return []
    mentions = [_mention(item, text, place) for item in (record[key] if key else [])]
    # With no mention to check them against, this is the one sign of offsets that have slipped.
    for edge in (edge for mention in mentions for edge in mention[:2]):
        if 0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha():
            notes.add("span edge inside a word, which is cut there", place)
    return read_document(text, mentions, _text_of(record, "doc_id") or place, place, notes)


def _mention(item: Any, text: str, place: str) -> Span:
    def field(*keys: str) -> Any:
        return next((item[key] for key in keys if key in item), None)

    parts, quoted = item, None
    if isinstance(item, dict):
        parts = [field("start", "start_offset", "start_char"), field("end", "end_offset", "end_char")]
        parts, quoted = [*parts, field("label", "type")], field("text")
    match parts:
        case [int(start), int(end), str(type_), *_] if type_.strip():
            if not 0 <= start < end <= len(text) or quoted not in (None, text[start:end]):
                raise UserError(f"{place}: the span {start}-{end} does not fit the text. Offsets count characters.")
            return Span(start, end, type_.strip())
    raise UserError(f"{place}: {str(item)[:60]!r} is not a span. Give each a start, an end and a label.")
