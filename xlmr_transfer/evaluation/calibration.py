"""Fitting entity scores to how often such entities are right."""

from collections.abc import Collection, Iterator, Sequence

from sklearn.linear_model import LogisticRegression

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.evaluation.tables import scored_types
from xlmr_transfer.text.confidence import UNCALIBRATED, Evidence
from xlmr_transfer.text.spans import Span

# With fewer right entities or fewer wrong ones, three numbers would be fitted to noise.
_FEWEST_OF_EACH = 15

Outcome = tuple[Evidence, bool]


def outcomes(part: Part, found: Sequence[dict[Span, Evidence]], types: Collection[str]) -> Iterator[Outcome]:
    """The evidence for each entity that a model found in a part, and whether it is right."""
    scored = scored_types(part, types)
    for sentence, entities in zip(part.sentences, found, strict=True):
        gold = {span[:3] for span in sentence.spans}
        yield from ((evidence, span[:3] in gold) for span, evidence in entities.items() if span.type in scored)


def calibrate(seen: Sequence[Outcome]) -> Sequence[float]:
    is_right = [right for _, right in seen]
    if min(is_right.count(True), is_right.count(False)) < _FEWEST_OF_EACH:
        return UNCALIBRATED
    fitted = LogisticRegression().fit([evidence for evidence, _ in seen], is_right)
    return [round(float(value), 4) for value in (*fitted.coef_[0], *fitted.intercept_)]
