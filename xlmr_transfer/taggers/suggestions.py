"""Which sentences to label next: those that would teach a tagger most for each word that a person has to read."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.text.words import letters_only

# Opening a sentence costs as much as reading this many words. Without that, fragments of one word would come first.
_OPENING_COST = 5
_NEAR_DUPLICATE = 85  # the percentage of letters that two sentences share, in order


def of_types(probabilities: np.ndarray, labels: Sequence[str], types: Sequence[str]) -> np.ndarray:
    """With any other type counted as O: doubt about a type that nobody will label teaches nothing."""
    kept = probabilities[:, [labels.index(label) for label in label_names(types)]]
    kept[:, 0] = 1 - kept[:, 1:].sum(axis=1)
    return kept


def most_instructive(
    sentences: Sequence[Words], probabilities: Sequence[np.ndarray], labelled: Iterable[Words] = ()
) -> Iterator[int]:
    """The indices of the sentences, by the number of wrong labels that the model expects for each word read.

    Sentences with no letters are left out, and so are near-duplicates of labelled ones and of earlier ones.
    """
    worth = [(1 - rows.max(axis=1)).sum() / (len(rows) + _OPENING_COST) for rows in probabilities]
    known = {"", *map(letters_only, labelled)}
    for index in sorted(range(len(sentences)), key=lambda index: -worth[index]):
        letters = letters_only(sentences[index])
        if letters not in known and not process.extractOne(
            letters, known, scorer=fuzz.ratio, score_cutoff=_NEAR_DUPLICATE
        ):
            known.add(letters)
            yield index
