"""Names swapped between sentences, so that a model must know each name and each context on its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import Span

_SWAPPED_SHARE = 0.7


def with_names_swapped(sentences: Sequence[Sentence], seed: int) -> Iterator[Sentence]:
    """In each, most entities give way to another of the same type. Only its words and spans come along."""
    names, random = defaultdict(list), np.random.default_rng(seed)
    for row in sentences:
        for span in row.spans:
            names[span.type].append(row.tokens[span.start : span.end])
    for row in sentences:
        words, spans, end = [], [], 0
        for span in row.spans:
            other = names[span.type][random.integers(len(names[span.type]))]
            name = other if random.random() < _SWAPPED_SHARE else row.tokens[span.start : span.end]
            words += row.tokens[end : span.start] + name
            spans.append(Span(len(words) - len(name), len(words), span.type))
            end = span.end
        yield replace(row, tokens=words + row.tokens[end:], spans=spans, ballots=None, text=None, offsets=None)
