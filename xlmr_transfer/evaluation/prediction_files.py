"""Scoring predictions that are already in files."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import Any

import regex

from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bsnlp import Listing, Mention, read_listing, topic_folders
from xlmr_transfer.corpora.readers.lines import visible_files
from xlmr_transfer.corpora.rows import Sentence, types_of
from xlmr_transfer.corpora.settings import ReadOptions, ScoredOptions
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.errors import UserError
from xlmr_transfer.scoring.bsnlp import bsnlp_scores
from xlmr_transfer.scoring.entities import span_scores
from xlmr_transfer.text.spans import OUTSIDE, Span

logger = logging.getLogger(__name__)

_UNSEEN = regex.compile(r"[\s\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}]")


def score_entities(
    gold_name: str, predicted_name: str, options: ReadOptions, predicted_column: str | None = None
) -> dict[str, Any]:
    """The two must have the same text, but may cut it into words and sentences differently."""
    given = {item.name: getattr(options, item.name) for item in fields(ReadOptions)}
    in_predictions = ScoredOptions(**given, predicted_column=predicted_column)
    gold_options = replace(in_predictions, side="gold") if _is_one_file(gold_name, predicted_name) else options
    predicted_options = replace(in_predictions, tag_column=predicted_column or options.tag_column)
    sides = open_corpora([gold_name], gold_options), open_corpora([predicted_name], predicted_options)
    gold, predicted = ([row for corpus in side for row in corpus.scored()] for side in sides)
    if unknown := set(types_of(predicted)) - set(types_of(gold)):
        logger.warning("predicted types that the gold data lacks (see --map-types): %s", ", ".join(sorted(unknown)))
    if [row.tokens for row in gold] == [row.tokens for row in predicted]:
        return span_scores([row.spans for row in gold], [row.spans for row in predicted])
    (gold_text, gold_spans), (text, spans) = _as_characters(gold), _as_characters(predicted)
    if text != gold_text:
        at = len(commonprefix([text, gold_text]))  # noqa: RUF071
        raise UserError(f"the texts part at {_word_at(gold, at)} and {_word_at(predicted, at)}. Tag the gold text.")
    return span_scores([gold_spans], [spans])


def _is_one_file(name: str, other: str) -> bool:
    paths = [Path(CorpusName.parse(given).source) for given in (name, other)]
    return all(path.exists() for path in paths) and paths[0].samefile(paths[1])


def _as_characters(sentences: Sequence[Sentence]) -> tuple[str, list[Span]]:
    """The visible characters of all the words, and the spans over them."""
    parts, spans, length = [], [], 0
    for sentence in sentences:
        words = [_UNSEEN.sub("", word) for word in sentence.tokens]
        edges = list(accumulate(map(len, words), initial=length))
        spans += [span._replace(start=edges[span.start], end=edges[span.end]) for span in sentence.spans]
        parts += words
        length = edges[-1]
    return "".join(parts), [span for span in spans if span.end > span.start]


def _word_at(sentences: Sequence[Sentence], character: int) -> str:
    for sentence in sentences:
        for word in sentence.tokens:
            character -= len(_UNSEEN.sub("", word))
            if character < 0:
                return f"{word!r} in the sentence at {sentence.place}"
    return f"the end, after the sentence at {sentences[-1].place}"


def score_bsnlp(gold_path: Path, predicted_path: Path, options: ReadOptions) -> dict[str, Any]:
    """From the shared task's folders. A gold document that the system has no file for counts as missed."""
    notes = Notes()
    gold, predicted = (_listings(path, options, notes) for path in (gold_path, predicted_path))
    # The 2017 ids repeat across languages and topics: then the folders above a file tell it apart.
    depth = next((n for n in range(3) if len({_key(listing, n) for listing in gold}) == len(gold)), None)
    system = defaultdict(list)
    for listing in predicted:
        system[_key(listing, depth)].append(listing)
    pairs = []
    for listing in gold:
        answers = system.pop(_key(listing, depth), [])
        if len(answers) > 1:
            raise UserError(f"{answers[0].path} and {answers[1].path} answer the same document. Remove one.")
        if not answers:
            notes.add("gold document that the system has no file for, counted as missed", listing.path.name)
        pairs.append((listing.mentions, answers[0].mentions if answers else []))
    if len(system) == len({_key(listing, depth) for listing in predicted}):
        raise UserError(f"no document of {predicted_path} is in {gold_path}. Both need the same ids and subfolders.")
    for answers in system.values():
        notes.add("system file with no gold document, left out", answers[0].path.name)
    notes.log(str(predicted_path))
    return bsnlp_scores(pairs)


def _listings(path: Path, options: ReadOptions, notes: Notes) -> list[Listing]:
    if not path.exists():
        raise UserError(f"there is no {path}. The bsnlp metric takes the shared task's folders of mentions.")
    folders = [topic / "annotated" for topic in topic_folders(path)] or [path]
    files = [file for folder in folders for file in visible_files(folder)] if path.is_dir() else [path]
    target = TypeMap(options.map_types).target
    listings = [read_listing(file, options.encoding, notes) for file in files]
    for listing in listings:
        renamed = [Mention(text, target(type_), entity_id) for text, type_, entity_id in listing.mentions]
        listing.mentions[:] = [mention for mention in renamed if mention.type != OUTSIDE]
    return listings


def _key(listing: Listing, depth: int | None) -> tuple[str, ...]:
    folders = [part for part in reversed(listing.path.absolute().parent.parts) if part not in ("annotated", "raw")]
    return (
        (listing.doc_id, *folders[:depth]) if depth is not None else (listing.doc_id, listing.path.stem, *folders[:1])
    )
