"""Scoring predictions that are already in files."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import Any

import regex

from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bsnlp import Listing, Mention, read_listing, topic_folders
from xlmr_transfer.corpora.readers.lines import visible_files
from xlmr_transfer.corpora.rows import Sentence, types_of
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.errors import UserError
from xlmr_transfer.scoring.bsnlp import bsnlp_scores
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.text.spans import OUTSIDE, Span, to_tags

logger = logging.getLogger(__name__)

_UNSEEN = regex.compile(r"[\s\p{Cf}\p{Cc}\p{Default_Ignorable_Code_Point}]")


def score_entities(
    gold_name: str, predicted_name: str, options: ReadOptions, predicted_column: str | None = None
) -> dict[str, Any]:
    """The two must have the same text, but may cut it into words and sentences differently."""
    predicted_options = replace(options, tag_column=predicted_column or options.tag_column)
    sides = open_corpora([gold_name], options), open_corpora([predicted_name], predicted_options)
    gold_spare, spare = (max(corpus.notes.spare_tag_columns for corpus in side) for side in sides)
    if spare > gold_spare and predicted_options.tag_column is None:  # as in conlleval's `word gold predicted`
        raise UserError(f"{predicted_name} has several columns of tags. Name the right one with --predicted-column.")
    gold, predicted = ([row for corpus in side for row in corpus.scored()] for side in sides)
    if unknown := set(types_of(predicted)) - set(types_of(gold)):
        logger.warning("predicted types that the gold data lacks (see --map-types): %s", ", ".join(sorted(unknown)))
    if [row.tokens for row in gold] == [row.tokens for row in predicted]:
        return entity_scores([row.tags for row in gold], [row.tags for row in predicted])
    (gold_text, gold_spans), (text, spans) = _as_characters(gold), _as_characters(predicted)
    if text != gold_text:
        at = len(commonprefix([text, gold_text]))  # noqa: RUF071
        raise UserError(f"the texts part at {_word_at(gold, at)} and {_word_at(predicted, at)}. Tag the gold text.")
    # The stretches between all the spans' edges serve as words that both sides share.
    edges = sorted({edge for span in gold_spans + spans for edge in span[:2]})
    index = {edge: number for number, edge in enumerate(edges)}
    gold_tags, tags = (
        to_tags([span._replace(start=index[span.start], end=index[span.end]) for span in side], len(edges))
        for side in (gold_spans, spans)
    )
    return entity_scores([gold_tags], [tags])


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
