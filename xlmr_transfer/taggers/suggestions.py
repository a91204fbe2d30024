"""Which sentences to label next: those that would teach a tagger most for each word that a person has to read."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.text.words import letters_only

# What each word of a sentence would teach, from its probabilities and from how often it has been labelled.
Ranking = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Opening a sentence costs as much as reading this many words. Without that, fragments of one word would come first.
_OPENING_COST = 5
_NEAR_DUPLICATE = 85  # the percentage of letters that two sentences share, in order


def doubt(probabilities: np.ndarray, _: np.ndarray) -> np.ndarray:
    """The chance that the word's label is wrong."""
    return 1 - probabilities.max(axis=1)


def new_names(probabilities: np.ndarray, times_labelled: np.ndarray) -> np.ndarray:
    """The chances that its label is wrong and that it is in a name, halved each time that the word is labelled."""
    return (doubt(probabilities, times_labelled) + 1 - probabilities[:, 0]) * 0.5**times_labelled


def of_types(probabilities: np.ndarray, labels: Sequence[str], types: Sequence[str]) -> np.ndarray:
    """With any other type counted as O: doubt about a type that nobody will label teaches nothing."""
    kept = probabilities[:, [labels.index(label) for label in label_names(types)]]
    kept[:, 0] = 1 - kept[:, 1:].sum(axis=1)
    return kept


def most_instructive(
    sentences: Sequence[Words],
    probabilities: Sequence[np.ndarray],
    labelled: Iterable[Words] = (),
    ranking: Ranking = new_names,
) -> Iterator[int]:
    """The indices of the sentences, best first. Each counts as labelled when the next is chosen.

    Sentences with no letters are left out, and so are near-duplicates of labelled ones.
    """
    times_labelled: Counter[str] = Counter()
    known = {""}

    def learn(words: Words) -> None:
        times_labelled.update(word.casefold() for word in words)
        known.add(letters_only(words))

    def place(index: int) -> tuple[float, int]:
        times = np.array([times_labelled[word.casefold()] for word in sentences[index]])
        return -float(ranking(probabilities[index], times).sum()) / (len(times) + _OPENING_COST), index

    for words in labelled:
        learn(words)
    queue = sorted(map(place, range(len(sentences))))
    while queue:
        # A sentence's worth can only fall, so one that is still first when reckoned anew is the best.
        _, index = first = heapq.heappop(queue)
        if (now := place(index)) != first:
            heapq.heappush(queue, now)
        elif not _is_among(letters_only(sentences[index]), known):
            learn(sentences[index])
            yield index


def _is_among(letters: str, known: set[str]) -> bool:
    return letters in known or bool(process.extractOne(letters, known, scorer=fuzz.ratio, score_cutoff=_NEAR_DUPLICATE))
