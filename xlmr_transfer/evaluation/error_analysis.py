"""The mistakes of one tagger on a corpus, or of several side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.scoring.error_types import CORRECT, SLICES, count_kinds, name_of, outcomes, slices_of
from xlmr_transfer.text.spans import Span


def analyse(
    sentences: Sequence[Sentence], predictions: Mapping[str, Sequence[Sequence[Span]]], seen: Sequence[Sentence] = ()
) -> dict[str, Any]:
    """Kinds of error by type, recall on slices, the sentences that no model gets right, and those that only one does.

    A name is unseen if no sentence of `seen` has it.
    """
    gold = [[Span(*span[:3]) for span in row.spans] for row in sentences]
    names = {name_of(row.tokens, span) for row in seen for span in row.spans} if seen else None
    slices = {name: {"support": 0, "found": dict.fromkeys(predictions, 0)} for name in SLICES}
    only: dict[str, list[dict[str, Any]]] = {model: [] for model in predictions}
    wrong = []
    for number, (row, truth) in enumerate(zip(sentences, gold, strict=True)):
        found = {model: predicted[number] for model, predicted in predictions.items()}
        fates = {model: dict(outcomes(truth, spans)) for model, spans in found.items()}
        for span in truth:
            for name in slices_of(row.tokens, span, names):
                _count(slices[name], {model: fate[span] == CORRECT for model, fate in fates.items()})
        right = [model for model, fate in fates.items() if set(fate.values()) <= {CORRECT}]
        marked = {model: _marked(row.tokens, spans) for model, spans in found.items()}
        if not right:
            wrong.append({"id": row.id, "gold": _marked(row.tokens, truth), "predicted": marked})
        elif len(right) == 1 < len(predictions):
            only[right[0]].append({"id": row.id, "predicted": marked})
    return {
        "kinds": {model: count_kinds(gold, predicted) for model, predicted in predictions.items()},
        "slices": {name: counts for name, counts in slices.items() if counts["support"]},
        "only_right": only if len(predictions) > 1 else {},
        "all_wrong": wrong,
    }


def _count(counts: dict[str, Any], is_found: Mapping[str, bool]) -> None:
    counts["support"] += 1
    for model, hit in is_found.items():
        counts["found"][model] += hit


def _marked(tokens: Sequence[str], spans: Sequence[Span]) -> str:
    words = list(tokens)
    for span in spans:
        words[span.start] = f"[{words[span.start]}"
        words[span.end - 1] += f"|{span.type}]"
    return " ".join(words)
