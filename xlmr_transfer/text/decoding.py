"""From a distribution over labels for each word to valid spans."""

from collections.abc import Sequence

import numpy as np

from xlmr_transfer.text.spans import OUTSIDE, Span, label_names, split_tag, to_spans, types_in

# How much an I counts towards opening an entity. Not zero, since models trained on IOB1 open with I.
_I_AS_OPENER = 0.02


def as_iob2(probabilities: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """Restate a distribution over labels of any scheme and order over `label_names` of their types."""
    names = label_names(types_in(labels))
    if list(labels) == names:
        return probabilities
    parts = [split_tag(label) for label in labels]
    bare_opens = any(prefix == "I" for prefix, _ in parts)
    restated = np.zeros((len(probabilities), len(names)), np.float32)
    has_opener = set()
    for column, (prefix, type_) in enumerate(parts):
        opens = prefix in ("B", "S") or (not prefix and bare_opens)
        name = OUTSIDE if prefix == OUTSIDE else f"{'B' if opens else 'I'}-{type_}"
        restated[:, names.index(name)] += probabilities[:, column]
        has_opener.add(name)
    for begin in range(1, len(names), 2):
        if names[begin] not in has_opener:
            # IO and IOE tags: a word opens an entity as far as the word before it leaves none open.
            inside = restated[:, begin + 1]
            ends = [part == ("E", split_tag(names[begin])[1]) for part in parts]
            left_open = inside - probabilities[:, ends].sum(axis=1)
            restated[:, begin] = inside * (1 - np.concatenate([[0], left_open[:-1]]).clip(0, 1))
            inside -= restated[:, begin]
    return restated


def type_probabilities(probabilities: np.ndarray) -> np.ndarray:
    """Add each B to its I: a distribution over O and the types."""
    return np.hstack([probabilities[:, :1], probabilities[:, 1::2] + probabilities[:, 2::2]])


def decode(probabilities: np.ndarray, labels: Sequence[str]) -> list[Span]:
    """The likeliest spans, by Viterbi over the valid IOB2 sequences. `labels` is as `label_names` gives it."""
    path = probabilities.argmax(axis=1)
    before = np.concatenate([[0], path[:-1]])[: len(path)]
    is_inside = (path > 0) & (path % 2 == 0)
    if (is_inside & (before != path) & (before != path - 1)).any():
        path = _viterbi(probabilities)
    return to_spans([labels[label] for label in path])


def _viterbi(probabilities: np.ndarray) -> np.ndarray:
    count = probabilities.shape[1]
    emission = probabilities.astype(np.float64)
    emission[:, 1::2] += _I_AS_OPENER * emission[:, 2::2]
    emission = np.log(emission + 1e-30)
    transition = np.zeros((count, count))
    for inside in range(2, count, 2):
        transition[:, inside] = -np.inf
        transition[inside - 1 : inside + 1, inside] = 0
    score = transition[0] + emission[0]
    came_from = np.zeros(emission.shape, np.intp)
    for position in range(1, len(emission)):
        candidates = score[:, None] + transition
        came_from[position] = candidates.argmax(axis=0)
        score = candidates.max(axis=0) + emission[position]
    path = [score.argmax()]
    for pointers in came_from[:0:-1]:
        path.append(pointers[path[-1]])
    return np.array(path[::-1])
