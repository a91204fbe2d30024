"""Scoring finished models on one corpus."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from xlmr_transfer.corpora.loading import Corpus, keep_types
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.paths import usual_split_name
from xlmr_transfer.corpora.rows import Sentence, count_entities
from xlmr_transfer.errors import UserError
from xlmr_transfer.evaluation.error_analysis import analyse
from xlmr_transfer.evaluation.tables import Predictions, score_part, scored_types
from xlmr_transfer.hub.ancestry import mark
from xlmr_transfer.taggers.tagger import Tagger

logger = logging.getLogger(__name__)


def evaluate(
    tagger: Tagger, corpora: Sequence[Corpus], types: Sequence[str] = (), learnt: Collection[str] = ()
) -> dict[str, Any]:
    """Entity scores on the test split or a whole file, over `types`, or else those that model and corpus know.

    `learnt` has the marks of the model's training sentences.
    """
    part = _as_part(corpora, [row for corpus in corpora for row in _unlearnt(corpus, learnt)])
    types = _settle_types(part, tagger.types, types)
    return score_part(part, _spans(tagger, part, types), types)[0]


def compare_errors(
    taggers: Mapping[str, Tagger],
    corpora: Sequence[Corpus],
    sentences: list[Sentence],
    seen: Sequence[Sentence],
    types: Sequence[str] = (),
) -> dict[str, Any]:
    """The error analysis of these sentences of the corpora, over `types`, or else those that all know."""
    part, (first, *others) = _as_part(corpora, sentences), taggers.values()
    shared = [type_ for type_ in first.types if all(type_ in other.types for other in others)]
    types = _settle_types(part, shared, types)
    predictions = {name: _spans(tagger, part, types) for name, tagger in taggers.items()}
    return analyse(keep_types(sentences, types), predictions, seen)


def _unlearnt(corpus: Corpus, learnt: Collection[str]) -> list[Sentence]:
    """A training split that is asked for by name is scored whole: nobody takes that for a test."""
    rows = corpus.scored()
    new = [row for row in rows if mark(row) not in learnt] if learnt else rows
    if len(new) == len(rows):
        return rows
    if usual_split_name(corpus.name.split) == "train":
        logger.warning("%s: the model learnt from these sentences, so this is no test score", corpus.name)
        return rows
    if not count_entities(new):
        raise UserError(
            f"the model learnt from the labelled sentences of {corpus.name}, so they cannot test it. "
            "Its run's report has a held-out score; or give other sentences."
        )
    logger.warning("%s: %d × sentence that the model learnt from, not scored", corpus.name, len(rows) - len(new))
    return new


def _as_part(corpora: Sequence[Corpus], sentences: list[Sentence]) -> Part:
    annotated = [type_ for corpus in corpora for type_ in corpus.types] if all(c.entry for c in corpora) else None
    return Part(" ".join(str(corpus.name) for corpus in corpora), "", sentences, annotated_types=annotated)


def _settle_types(part: Part, known: Sequence[str], asked: Sequence[str]) -> Sequence[str]:
    types = asked or scored_types(part, known)
    gold = Counter(span.type for sentence in part.sentences for span in sentence.spans)
    if asked and not gold:  # the corpus was read with these types alone
        raise UserError(f"{part.corpus} has no entity of type {', '.join(asked)}: none is scored.")
    if gold and not gold.keys() & types:
        raise UserError(
            f"{part.corpus} has the types {', '.join(gold)} and the model {', '.join(known)}: none is scored."
        )
    for type_ in sorted(gold.keys() - types):
        logger.warning("%s: %d × entity of type %s, not scored (see --types)", part.corpus, gold[type_], type_)
    return types


def _spans(tagger: Tagger, part: Part, types: Sequence[str]) -> Predictions:
    found = tagger.spans_in(part.sentences, f"scoring {part.corpus}")
    return [[span for span in spans if span.type in types] for spans in found]
