"""Mending a model's guesses on a text with what it cannot see in one sentence, so that they have something to teach."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.capitals import from_first_capital, is_lower_case
from xlmr_transfer.text.spans import Span, runs

_SAY_OF_OTHER_MENTIONS = 0.8
_SURE = 0.5  # the least probability of any word's type, in a sentence that is kept
# A type is written with capitals if this share of its labelled entities are, and this share of the guessed ones.
_OF_LABELS, _OF_GUESSES = 0.95, 0.6


def mended(guessed: Sequence[Sentence], types: Sequence[str], labelled: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences that are sure and have an entity: where a model found none, it has often missed one."""
    names = _capitalised_types(labelled, _OF_LABELS) & _capitalised_types(guessed, _OF_GUESSES)
    for row, ballots in zip(guessed, _pooled(guessed, types), strict=True):
        if ballots.max(axis=1).min() >= _SURE and (spans := _spans(row, ballots, types, names)):
            yield replace(row, spans=spans, ballots=None)


def _capitalised_types(sentences: Iterable[Sentence], share: float) -> set[str]:
    openings = defaultdict(list)
    for row in sentences:
        for span in row.spans:
            openings[span.type].append(not is_lower_case(row.tokens[span.start]))
    return {type_ for type_, have_capitals in openings.items() if fmean(have_capitals) >= share}


def _pooled(sentences: Sequence[Sentence], types: Sequence[str]) -> Iterator[np.ndarray]:
    """Each sentence's ballots, those of a word with a capital drawn towards their mean over the text."""
    ballots, mentions = [row.ballot_rows(types) for row in sentences], defaultdict(list)
    for row, own in zip(sentences, ballots, strict=True):
        for word, ballot in zip(row.tokens, own, strict=True):
            if word != word.lower():
                mentions[word].append(ballot)
    means = {word: np.mean(found, axis=0) for word, found in mentions.items()}
    for row, own in zip(sentences, ballots, strict=True):
        yield own + _SAY_OF_OTHER_MENTIONS * (np.array(list(map(means.get, row.tokens, own))) - own)


def _spans(row: Sentence, ballots: np.ndarray, types: Sequence[str], names: Collection[str]) -> list[Span]:
    """Runs of one type, broken where the model itself began an entity straight after another."""
    breaks = {span.start for span in row.spans} & {span.end for span in row.spans}
    spans = runs(ballots.argmax(axis=1).tolist(), types, breaks)
    trimmed = from_first_capital((span for span in spans if span.type in names), row.tokens)
    return sorted(trimmed + [span for span in spans if span.type not in names])
