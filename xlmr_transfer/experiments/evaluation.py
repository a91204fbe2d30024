"""Scoring one finished model on one corpus."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from xlmr_transfer.corpora.loading import Corpus
from xlmr_transfer.corpora.rows import to_dataset
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data import Part
from xlmr_transfer.experiments.scoreboard import score_part, scored_types
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import to_spans

logger = logging.getLogger(__name__)


def evaluate(tagger: Tagger, corpora: Sequence[Corpus], types: Sequence[str] = ()) -> dict[str, Any]:
    """Entity scores on the test split or a whole file, over `types`, or else those that model and corpus know."""
    name = " ".join(str(corpus.name) for corpus in corpora)
    annotated = [type_ for corpus in corpora for type_ in corpus.types] if all(c.entry for c in corpora) else None
    part = Part(name, "", [row for corpus in corpora for row in corpus.scored()], annotated_types=annotated)
    types = types or scored_types(part, tagger.types)
    gold = Counter(span.type for sentence in part.sentences for span in sentence.spans)
    if gold and not gold.keys() & types:
        raise UserError(
            f"{name} has the types {', '.join(gold)} and the model {', '.join(tagger.types)}: none is scored."
        )
    for type_ in sorted(gold.keys() - types):
        logger.warning("%s: %d × entity of type %s, not scored (see --types)", name, gold[type_], type_)
    tags = tagger.tag_corpus(to_dataset(part.sentences), f"scoring {name}")
    return score_part(part, [to_spans(row) for row in tags], types)[0]
