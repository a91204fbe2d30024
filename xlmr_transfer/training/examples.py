"""From labelled sentences to windows of pieces, each piece with the distribution that it should learn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.encoding.pieces import WordPieces
from xlmr_transfer.encoding.windows import cut_windows
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.text.spans import types_in

# Our tagger puts a space before every word, but the stock pipeline reads `«Газпроме».` as it stands.
# One sentence in this many is learnt in that spelling, so that a checkpoint serves both.
_RUNNING_TEXT_EVERY = 4
# Guessed capitals mislead a model that has never seen any. This share of sentences is learnt a second time with them.
_LOWER_CASE_SHARE = 0.25
_SPLIT_AT_ONCE = 4096  # sentences; the tokenizer keeps much for each piece


@dataclass(frozen=True)
class Example:
    pieces: list[int]
    targets: np.ndarray  # [pieces, labels]


def word_targets(sentence: Sentence, labels: Sequence[str]) -> np.ndarray:
    """One distribution over `labels` per word. Ballots give the types, and the tags where an entity goes on."""
    ids = np.array([labels.index(tag) for tag in sentence.tags], int)
    if sentence.ballots is None:
        return np.eye(len(labels), dtype=np.float32)[ids]
    shares = sentence.ballot_rows(types_in(labels))
    continues = ((ids > 0) & (ids % 2 == 0))[:, None]
    targets = np.empty((len(ids), len(labels)), np.float32)
    targets[:, 0], targets[:, 1::2], targets[:, 2::2] = (
        shares[:, 0],
        shares[:, 1:] * ~continues,
        shares[:, 1:] * continues,
    )
    return targets


def piece_targets(targets: np.ndarray, words: WordPieces) -> np.ndarray:
    """Every piece learns its word's label, but only the first may open an entity: B, I, I."""
    counts = np.array([len(pieces) for pieces in words])
    spread = targets.repeat(counts, axis=0)
    later = np.ones(len(spread), bool)
    later[(np.cumsum(counts) - counts)[counts > 0]] = False
    spread[later, 2::2] += spread[later, 1::2]
    spread[later, 1::2] = 0
    return spread


def make_examples(network: Network, sentences: Sequence[Sentence]) -> list[Example]:
    examples = []
    labels = network.labels
    for sentence, pieces in _spellings(
        network, [*sentences, *_lower_cased(sentences if network.restores_case else [])]
    ):
        words = [word[: network.width] for word in pieces]
        targets = word_targets(sentence, labels)
        for window, _ in cut_windows([len(word) for word in words], network.width):
            part = slice(window.start, window.stop)
            if ids := list(chain.from_iterable(words[part])):
                examples.append(Example(ids, piece_targets(targets[part], words[part])))
    return examples


def _lower_cased(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    for sentence, lot in zip(sentences, np.random.default_rng(0).random(len(sentences)), strict=True):
        if lot < _LOWER_CASE_SHARE and (words := [word.lower() for word in sentence.tokens]) != sentence.tokens:
            yield replace(sentence, tokens=words)


def _spellings(network: Network, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, WordPieces]]:
    for first in range(0, len(sentences), _SPLIT_AT_ONCE):
        chunk = sentences[first : first + _SPLIT_AT_ONCE]
        words = [sentence.tokens for sentence in chunk]
        splits = zip(chunk, network.split(words), network.split(words, as_running_text=True), strict=True)
        for number, (sentence, spaced, running) in enumerate(splits, first + 1):
            if any(spaced[span.start] != running[span.start] for span in sentence.spans):
                # In `« Газпром` the name opens with a bare `▁`, and in `«Газпром` not. Such names are too few to share.
                yield sentence, spaced
                yield sentence, running
            else:
                yield sentence, spaced if number % _RUNNING_TEXT_EVERY else running
