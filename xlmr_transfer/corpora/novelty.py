"""Ordering sentences by the names that they bring, so that a budget is not spent on the same few again."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import fsum

import numpy as np
import regex

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.sampling import sample, within

CANDIDATES = 10  # for each sentence that is drawn; among more, lists of names would crowd out prose

# A capitalised word inside a sentence, also after a prefix as in Zulu's `eThekwini`; or an acronym.
_INSIDE_A_SENTENCE = r"(?<=[\p{L}\p{M}\p{N},][\p{Zs}\p{Pi}\p{Ps}\"']*[\p{Ll}\p{M}-]*)"
_LIKELY_NAME = regex.compile(_INSIDE_A_SENTENCE + r"\p{Lu}\p{Ll}[\p{L}\p{M}]*|\b\p{Lu}{2,5}\b")
_OVERHEAD_WORDS = 10  # or bare names and headlines, which have no context to learn from, would lead


def by_new_names(texts: Iterable[str]) -> Iterator[int]:
    """The index of each text, taking next the one with the most names for its length. A name counts less each time.

    Ties keep their order, so texts in a script with no capitals stay as they are given.
    """
    found = [(set(_LIKELY_NAME.findall(text)), len(text.split()) + _OVERHEAD_WORDS) for text in texts]
    seen: Counter[str] = Counter()

    def entry(index: int) -> tuple[float, int]:
        names, words = found[index]
        return -fsum(1 / (1 + seen[name]) for name in names) / words, index

    # A text's worth only falls, so one that still leads when it is worked out again is the best.
    heap = sorted(map(entry, range(len(found))))
    while heap:
        stale = heapq.heappop(heap)
        if (fresh := entry(index := stale[1])) != stale:
            heapq.heappush(heap, fresh)
        else:
            seen.update(found[index][0])
            yield index


def rich_sample(sentences: Sequence[Sentence], words: int | None, seed: int) -> list[Sentence]:
    """As `sample`, but of the sentences with the most new names in a larger one."""
    if words is None:
        return list(sentences)
    pool = sample(sentences, CANDIDATES * words, seed)
    shuffled = np.random.default_rng(seed).permutation(len(pool)).tolist()  # ties would go to the corpus's opening
    ranked = by_new_names(" ".join(pool[index].tokens) for index in shuffled)
    return within(pool, ([shuffled[rank]] for rank in ranked), words)
