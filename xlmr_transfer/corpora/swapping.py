"""Names swapped between sentences, so that a model must know each name and each context on its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import Span

_SWAPPED_SHARE = 0.7


def with_names_swapped(sentences: Sequence[Sentence], seed: int) -> Iterator[Sentence]:
    """In each, most entities give way to another of the same language and type. Words keep their ballots."""
    names, random = defaultdict(list), np.random.default_rng(seed)
    for row in sentences:
        for span in row.spans:
            names[row.lang, span.type].append((row, slice(span.start, span.end)))
    for row in sentences:
        stretches, spans, end, shift = [], [], 0, 0
        for span in row.spans:
            source, name = (others := names[row.lang, span.type])[random.integers(len(others))]
            if random.random() >= _SWAPPED_SHARE:
                source, name = row, slice(span.start, span.end)
            stretches += [(row, slice(end, span.start)), (source, name)]
            spans.append(Span(span.start + shift, span.start + shift + name.stop - name.start, span.type))
            end, shift = span.end, spans[-1].end - span.end
        yield _joined(row, [*stretches, (row, slice(end, None))], spans)


def _joined(row: Sentence, stretches: Sequence[tuple[Sentence, slice]], spans: list[Span]) -> Sentence:
    words = [word for source, part in stretches for word in source.tokens[part]]
    ballots = row.ballots and {
        type_: [share for source, part in stretches for share in (source.ballots or {})[type_][part]]
        for type_ in row.ballots
    }
    return replace(row, tokens=words, spans=spans, ballots=ballots, text=None, offsets=None)
