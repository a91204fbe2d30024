"""The BSNLP shared task's three recognition scores, over the distinct mentions of each document."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from xlmr_transfer.scoring.entities import scores_of

VARIANTS = ("strict", "relaxed_exact", "relaxed_partial")

# The text, type and entity id of each mention in a document. A gold mention with no id is its own entity.
Mentions = Iterable[tuple[str, str, str]]


def bsnlp_scores(documents: Iterable[tuple[Mentions, Mentions]]) -> dict[str, Any]:
    """From the gold and the system's mentions of each document."""
    totals = np.zeros((len(VARIANTS), 4), int)
    for gold, system in documents:
        entities: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        found = defaultdict(set)
        for text, type_, entity_id in gold:
            entities[type_][entity_id or _normal(text)].add(_normal(text))
        for text, type_, _ in system:
            found[type_].add(_normal(text))
        for type_ in {*entities, *found}:
            totals += _count(list(entities[type_].values()), found[type_])
    return {
        variant: scores_of(right / max(1, answered), recalled / max(1, support), support)
        for variant, (right, answered, recalled, support) in zip(VARIANTS, totals, strict=True)
    }


def _normal(text: str) -> str:
    return text.strip().lower()


def _words(mentions: Iterable[str]) -> set[str]:
    return {word for mention in mentions for word in mention.split(" ")}


def _count(entities: list[set[str]], system: set[str]) -> list[tuple[int, int, int, int]]:
    """For each variant, the fraction of precision and then that of recall."""
    gold = set().union(*entities)
    gold_words, system_words = _words(gold), _words(system)
    shared = len(gold & system)
    hit = sum(not system.isdisjoint(entity) for entity in entities)
    touched = sum(not system_words.isdisjoint(_words(entity)) for entity in entities)
    touching = sum(not gold_words.isdisjoint(_words([mention])) for mention in system)
    return [
        (shared, len(system), shared, len(gold)),
        (hit, hit + len(system - gold), hit, len(entities)),
        (touching, len(system), touched, len(entities)),
    ]
