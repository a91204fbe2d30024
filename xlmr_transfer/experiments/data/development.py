"""Which development data chooses the model, where a recipient has little or none of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence, count_entities
from xlmr_transfer.corpora.sampling import documents, fingerprints, lot
from xlmr_transfer.text.kinship import nearest_languages
from xlmr_transfer.text.words import letters_only

# With fewer in a language's development data, one entity moves its F1 by more than methods differ.
FEWEST_ENTITIES = 50
_FOLDS = 3
_ENOUGH_ENTITIES = 300  # each fold costs a training, so no more are scored than it takes to reach this


def cross_validated(part: Part) -> Part:
    """The sentences of as many folds as it takes to judge a model that learns from all of them."""
    units = sorted(([part.sentences[i] for i in unit] for unit in documents(part.sentences)), key=lambda u: lot(u, 0))
    folds: list[set[str]] = []
    scored: list[Sentence] = []
    for first in range(_FOLDS):
        fold = fingerprints(row for unit in units[first::_FOLDS] for row in unit).difference(*folds)
        if fold and count_entities(scored) < _ENOUGH_ENTITIES:
            folds.append(fold)
            scored += [row for row in part.sentences if letters_only(row.tokens) in fold]
    return replace(part, corpus=f"{part.corpus} (cross-validated)", sentences=scored, folds=folds)


def stand_ins(recipients: Iterable[str], own: Sequence[Part], donors: Sequence[Part]) -> tuple[list[Part], list[str]]:
    """For each recipient, the parts of the nearest language that has enough; and a remark on each stand-in."""
    # Two corpora of unknown language need not be in the same one.
    offered = [(part.lang, part) for part in own]
    offered += [("the donors' language" if part.lang == UNKNOWN_LANGUAGE else part.lang, part) for part in donors]
    entities: Counter[str] = Counter()
    for lang, part in offered:
        entities[lang] += count_entities(part.sentences)
    enough = [lang for lang, count in entities.items() if count >= FEWEST_ENTITIES] or list(entities)
    wanted, lacking = set(), defaultdict(list)
    for lang in recipients:
        wanted.update(nearest := nearest_languages(lang, enough))
        if nearest and lang not in nearest:
            lacking["too few" if lang in entities else "no", ", ".join(nearest)].append(lang)
    remarks = [
        f"{', '.join(langs)} {'have' if langs[1:] else 'has'} {amount} development labels, "
        f"so choices for {'them' if langs[1:] else 'it'} are made on the nearest that can stand in: {others}."
        for (amount, others), langs in lacking.items()
    ]
    return [part for lang, part in offered if lang in wanted or not wanted], remarks
