"""From the elected type of each word to spans. The paper stops at runs of one type; the source spans say more."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from xlmr_transfer.projection.voting import Witness
from xlmr_transfer.text.capitals import from_first_capital
from xlmr_transfer.text.spans import Span

_WIDEST_GAP = 2
_SAY_OF_A_PREFIX = 0.2


def without_prefixes(ballots: np.ndarray, words: Sequence[str]) -> np.ndarray:
    """`eLebhanon` is linked to `to` and to `the` as well as to `Lebanon`. In a word with a capital, O has less say."""
    weighted = ballots.copy()
    weighted[[word != word.lower() for word in words], 0] *= _SAY_OF_A_PREFIX
    return weighted


def is_complete(spans: Sequence[Span], witnesses: Sequence[Witness]) -> bool:
    """Whether some source has as many entities. One with no link would be learnt as O, and a broken one as two."""
    return any(len(spans) == len({*witness.entities} - {-1}) for witness in witnesses)


def repaired(
    words: Sequence[str], ballots: np.ndarray, witnesses: Sequence[Witness], types: Sequence[str]
) -> list[Span]:
    """Join a gap inside one source entity, keep two of them apart, and trim punctuation and lower-case openings."""
    elected = ballots.argmax(axis=1).tolist()
    origins = [_origins(len(words), witness) for witness in witnesses]
    named = [index for index, label in enumerate(elected) if label and _has_letters(words[index])]
    spans = [Span(index, index + 1, types[elected[index] - 1]) for index in named[:1]]
    for before, index in pairwise(named):
        # Each source that links both words says whether they come from one entity.
        verdict = sum(1 if side[before] & side[index] else -1 for side in origins if side[before] and side[index])
        gap = range(before + 1, index)
        if all(elected[word] == elected[index] for word in gap):
            joins = verdict >= 0
        else:
            joins = verdict > 0 and len(gap) <= _WIDEST_GAP
        if joins and elected[before] == elected[index]:
            spans[-1] = spans[-1]._replace(end=index + 1)
        else:
            spans.append(Span(index, index + 1, types[elected[index] - 1]))
    # Where a source has a name in lower case, as `al-Qaeda` or a date, the target may too.
    plain = {place for witness, side in zip(witnesses, origins, strict=True) for place in _plain(witness, side)}
    kept = [span for span in spans if plain.intersection(range(span.start, span.end))]
    return sorted(kept + from_first_capital((span for span in spans if span not in kept), words))


def _plain(witness: Witness, origins: Sequence[set[int]]) -> Iterator[int]:
    """The target words that are linked to a source entity which does not open with a capital."""
    openings = dict(reversed(list(zip(witness.entities, witness.words, strict=True))))
    plain = {entity for entity, word in openings.items() if word == word.lower()}
    return (place for place, entities in enumerate(origins) if entities & plain)


def _has_letters(word: str) -> bool:
    return any(map(str.isalnum, word))


def _origins(length: int, witness: Witness) -> list[set[int]]:
    """The source entities that each target word is linked to."""
    origins: list[set[int]] = [set() for _ in range(length)]
    for source, target, _ in witness.links:
        if witness.entities[source] >= 0:
            origins[target].add(witness.entities[source])
    return origins
