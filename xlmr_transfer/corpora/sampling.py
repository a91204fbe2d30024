"""Seeded samples under a word budget, and keeping one set of sentences out of another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from xlmr_transfer.corpora.rows import Sentence, Splits, count_words
from xlmr_transfer.text.words import letters_only

# With fewer documents than this, they are too coarse to sample or to split by.
FEWEST_DOCUMENTS = 5
_MOST_REPEATS = 8


def documents(sentences: Sequence[Sentence]) -> list[list[int]]:
    """The indices of each document's sentences; each sentence alone if there are hardly any documents."""
    groups = defaultdict(list)
    for index, sentence in enumerate(sentences):
        groups[sentence.lang, sentence.doc_id].append(index)
    if len(groups) < FEWEST_DOCUMENTS:
        return [[index] for index in range(len(sentences))]
    return list(groups.values())


def sample(
    sentences: Sequence[Sentence], words: int | None, seed: int, *, whole_documents: bool = False
) -> list[Sentence]:
    """Draw until there are `words` words, and keep the corpus's order. A larger budget holds a smaller one."""
    if words is None:
        return list(sentences)
    units = documents(sentences) if whole_documents else [[index] for index in range(len(sentences))]
    chosen: list[int] = []
    for unit in np.random.default_rng(seed).permutation(len(units)):
        if words <= 0:
            break
        chosen += units[unit]
        words -= sum(len(sentences[index].tokens) for index in units[unit])
    return [sentences[index] for index in sorted(chosen)]


def balanced(groups: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    """All their sentences, a smaller group repeated: a ninth of the largest's words comes three times."""
    sizes = list(map(count_words, groups))
    repeats = [min(_MOST_REPEATS, round((max(sizes) / max(1, size)) ** 0.5)) for size in sizes]
    return [row for group, times in zip(groups, repeats, strict=True) for row in list(group) * times]


def split_by_document(sentences: Sequence[Sentence], seed: int) -> Splits:
    """70% of the documents for training, 10% for development and 20% for testing, in the corpus's order."""
    units = documents(sentences)
    order = np.random.default_rng(seed).permutation(len(units))
    shares = (0.1, 0.2) if len(units) >= 3 else ()
    validation, test = [max(1, round(share * len(units))) for share in shares] or (0, 0)
    parts = {"train": order[validation + test :], "validation": order[:validation], "test": order[validation:][:test]}
    chosen = {split: sorted(index for unit in part for index in units[unit]) for split, part in parts.items()}
    return {split: [sentences[index] for index in indices] for split, indices in chosen.items() if indices}


def fingerprints(sentences: Iterable[Sentence]) -> set[str]:
    return {letters_only(sentence.tokens) for sentence in sentences} - {""}


def without(sentences: Iterable[Sentence], held_out: set[str]) -> list[Sentence]:
    """The sentences whose letters are not among the `fingerprints` of the held-out ones."""
    return [sentence for sentence in sentences if letters_only(sentence.tokens) not in held_out]
