"""Which sources vote, and which sentences are kept."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from xlmr_transfer.corpora.rows import Sentence, count_words

SourceOrder = Literal["f1", "similarity", "product", "random"]

# Entities per thousand words, in all and of any one type, below which a tagger has little to learn from.
_FEWEST, _FEWEST_OF_A_TYPE = 10.0, 2.0


def rank_sources(
    f1: Mapping[str, float | None], similarity: Mapping[str, float | None], order: SourceOrder, seed: int
) -> list[str]:
    """The best first. A figure that is not known for a source counts as the mean of the others'."""

    def filled(figures: Mapping[str, float | None]) -> np.ndarray:
        known = [figure for figure in figures.values() if figure is not None] or [1.0]
        return np.array([np.mean(known) if figures.get(lang) is None else figures[lang] for lang in f1])

    merit = {
        "f1": filled(f1),
        "similarity": filled(similarity),
        "product": filled(f1) * filled(similarity),
        "random": np.random.default_rng(seed).random(len(f1)),
    }[order]
    return [list(f1)[index] for index in np.argsort(-merit, kind="stable")]


def top_sentences(merit: np.ndarray, usable: np.ndarray, has_entities: np.ndarray | None, k: int) -> np.ndarray:
    """The indices of the `k` best usable sentences, in the text's order.

    Short sentences with no names align best. Given `has_entities`, those that have some keep their share.
    """
    ranked = np.flatnonzero(usable)[np.argsort(-merit[usable], kind="stable")]
    if has_entities is None or len(ranked) <= k:
        return np.sort(ranked[:k])
    rich = has_entities[ranked]
    quota = round(k * rich.mean())
    return np.sort(np.concatenate([ranked[rich][:quota], ranked[~rich][: k - quota]]))


def entity_density(sentences: Sequence[Sentence], types: Sequence[str]) -> dict[str, float]:
    """Entities per thousand words."""
    counts = Counter(span.type for sentence in sentences for span in sentence.spans)
    return {type_: 1000 * counts[type_] / max(1, count_words(sentences)) for type_ in types}


def poverty_warning(density: Mapping[str, float]) -> str | None:
    poor = [type_ for type_, figure in density.items() if figure < _FEWEST_OF_A_TYPE]
    if sum(density.values()) >= _FEWEST and not poor:
        return None
    kind = f"{' and '.join(poor)} entities" if sum(density.values()) >= _FEWEST else "entities"
    return (
        f"This text is too poor in {kind} to be worth projecting: expect low recall. Use news, or zero-shot transfer."
    )
