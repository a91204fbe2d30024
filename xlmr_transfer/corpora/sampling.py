"""Seeded samples under a word budget, and keeping one set of sentences out of another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np

from xlmr_transfer.corpora.rows import Sentence, Splits, count_words
from xlmr_transfer.digests import json_digest
from xlmr_transfer.text.words import letters_only

# With fewer documents than this, they are too coarse to sample by.
_FEWEST_DOCUMENTS = 5
_MOST_REPEATS = 8
_LONGEST_DOCUMENT = 100  # sentences. A longer one is a collection, such as a whole file
_OPENING = 200  # characters: past a shared heading, and unchanged when a document is labelled further


def _grouped(sentences: Sequence[Sentence]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, sentence in enumerate(sentences):
        groups[sentence.lang, sentence.doc_id].append(index)
    return list(groups.values())


def documents(sentences: Sequence[Sentence]) -> list[list[int]]:
    """The indices of each document's sentences; each sentence alone if there are hardly any documents."""
    groups = _grouped(sentences)
    return groups if len(groups) >= _FEWEST_DOCUMENTS else [[index] for index in range(len(sentences))]


def lot(sentences: Iterable[Sentence], seed: int) -> float:
    """A number from 0 to 1, drawn by the text's opening alone: not by its labels, its place or its neighbours."""
    text = "".join(filter(str.isalnum, normalize("NFC", "".join(word for row in sentences for word in row.tokens))))
    return int(json_digest([seed, text.casefold()[:_OPENING]])[:8], 16) / 16**8


def sample(
    sentences: Sequence[Sentence], words: int | None, seed: int, *, whole_documents: bool = False
) -> list[Sentence]:
    """Draw until there are `words` words, and keep the corpus's order. A larger budget holds a smaller one."""
    if words is None:
        return list(sentences)
    units = documents(sentences) if whole_documents else [[index] for index in range(len(sentences))]
    return within(sentences, (units[unit] for unit in np.random.default_rng(seed).permutation(len(units))), words)


def within(sentences: Sequence[Sentence], units: Iterable[list[int]], words: int) -> list[Sentence]:
    """The sentences of the first units that make up `words` words, in the corpus's order."""
    chosen: list[int] = []
    for unit in units:
        if words <= 0:
            break
        chosen += unit
        words -= sum(len(sentences[index].tokens) for index in unit)
    return [sentences[index] for index in sorted(chosen)]


def balanced(groups: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    """All their sentences, a smaller group repeated: a ninth of the largest's words comes three times."""
    sizes = list(map(count_words, groups))
    repeats = [min(_MOST_REPEATS, round((max(sizes) / max(1, size)) ** 0.5)) for size in sizes]
    return [row for group, times in zip(groups, repeats, strict=True) for row in list(group) * times]


def split_by_document(sentences: Sequence[Sentence], seed: int) -> Splits:
    """About 70% for training, 10% for development and 20% for testing. A document keeps its split as a corpus grows."""
    lots: dict[int, float] = {}
    for group in _grouped(sentences):
        for unit in [group] if len(group) <= _LONGEST_DOCUMENT else [[index] for index in group]:
            lots |= dict.fromkeys(unit, lot((sentences[index] for index in unit), seed))
    splits: Splits = {"train": [], "validation": [], "test": []}
    for index, sentence in enumerate(sentences):
        splits["train" if lots[index] < 0.7 else "validation" if lots[index] < 0.8 else "test"].append(sentence)
    return {split: rows for split, rows in splits.items() if rows}


def a_tenth(sentences: Sequence[Sentence]) -> list[Sentence]:
    """To hold out of training data: whole documents, if any is drawn. The lots are not those that made it a split."""
    by_document = split_by_document(sentences, seed=1).get("validation", [])
    return by_document or [sentence for sentence in sentences if lot([sentence], seed=1) < 0.1]


def fingerprints(sentences: Iterable[Sentence]) -> set[str]:
    return {letters_only(sentence.tokens) for sentence in sentences} - {""}


def without(sentences: Iterable[Sentence], held_out: set[str]) -> list[Sentence]:
    """The sentences whose letters are not among the `fingerprints` of the held-out ones."""
    return [sentence for sentence in sentences if letters_only(sentence.tokens) not in held_out]
