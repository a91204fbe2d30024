"""What helped: the donors alone, then each thing that the user brought, with its gain. And which model that leaves."""

from collections.abc import Mapping, Sequence
from typing import Any

from xlmr_transfer.corpora.parts import Part, sentences_of
from xlmr_transfer.corpora.rows import count_entities
from xlmr_transfer.evaluation.tables import Predictions, score_tables
from xlmr_transfer.experiments.data.development import FEWEST_ENTITIES
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.run import CONTROL, DONORS
from xlmr_transfer.scoring.results import Step

Steps = Mapping[str, Step | None]  # what each arm adds


def rungs(steps: Steps, selection: Mapping[str, float]) -> dict[Step, str]:
    """The arm that stands for each step: the last to take it, or of the surgical ones the best."""
    arms = {step: [arm for arm in steps if steps[arm] == step] for step in Step}
    arms[Step.SURGERY].sort(key=selection.__getitem__)
    return {step: taking[-1] for step, taking in arms.items() if taking}


def winner(data: RunData, steps: Steps, selection: Mapping[str, float]) -> str:
    """The best on development data, where that data can tell. A tie goes to the control."""
    climbed = [arm for step, arm in rungs(steps, selection).items() if step != Step.SURGERY and arm != DONORS] or [
        CONTROL
    ]
    if (entities := count_entities(sentences_of(data.development))) < FEWEST_ENTITIES:
        if len(selection) > 1:
            data.remark(f"{entities} development entities are too few to choose a model, so {climbed[-1]} is kept.")
        return climbed[-1]
    if steps[top := climbed[-1]] in data.unjudged:
        data.remark(f"Development data in other languages cannot show what {steps[top]} adds, so {top} is kept.")
        return climbed[-1]
    # Another language cannot tell how much of the recipient's own labels to learn.
    return max(climbed if data.stands_in else [arm for arm in selection if arm != DONORS], key=selection.__getitem__)


def ladder(
    arms: Mapping[Step, str],
    parts: Sequence[Part],
    spans: Mapping[str, Sequence[Predictions]],
    types: Sequence[str],
    as_io: bool,
) -> list[dict[str, Any]]:
    """Each rung is set against the one below it. Surgery edits the paper's chain, and is set against that."""
    steps: list[dict[str, Any]] = []
    for step, arm in arms.items():
        against = CONTROL if step == Step.SURGERY else steps[-1]["arm"] if steps else None
        tables = score_tables(parts, {name: spans[name] for name in (against, arm) if name}, types, as_io)
        overall = {corpus: [*table.values()][-1][arm] for corpus, table in tables.items()}
        scores = {name: {key: row[key] for key in ("f1", "difference") if key in row} for name, row in overall.items()}
        steps.append({"step": step.value, "arm": arm, "against": against, "scores": scores})
    return steps
