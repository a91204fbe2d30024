"""Scoring finished models on one corpus."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from xlmr_transfer.corpora.loading import Corpus, keep_types
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.evaluation.error_analysis import analyse
from xlmr_transfer.evaluation.tables import Predictions, score_part, scored_types
from xlmr_transfer.taggers.tagger import Tagger

logger = logging.getLogger(__name__)


def evaluate(tagger: Tagger, corpora: Sequence[Corpus], types: Sequence[str] = ()) -> dict[str, Any]:
    """Entity scores on the test split or a whole file, over `types`, or else those that model and corpus know."""
    part = _as_part(corpora, [row for corpus in corpora for row in corpus.scored()])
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
