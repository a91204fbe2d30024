"""From labelled sentences to windows of pieces, each piece with the distribution that it should learn."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    for remainder in range(_RUNNING_TEXT_EVERY):
        group = sentences[remainder::_RUNNING_TEXT_EVERY]
        running = remainder == _RUNNING_TEXT_EVERY - 1
        split = network.split([sentence.tokens for sentence in group], as_running_text=running)
        for sentence, pieces in zip(group, split, strict=True):
            words = [word[: network.width] for word in pieces]
            targets = word_targets(sentence, labels)
            for window, _ in cut_windows([len(word) for word in words], network.width):
                part = slice(window.start, window.stop)
                if ids := list(chain.from_iterable(words[part])):
                    examples.append(Example(ids, piece_targets(targets[part], words[part])))
    return examples
