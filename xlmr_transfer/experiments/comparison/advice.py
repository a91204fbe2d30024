"""What to try next, from a run's own evidence."""

from collections import defaultdict
from collections.abc import Iterator

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE
from xlmr_transfer.corpora.texts import names_with_language
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.scoring.results import MEAN, Results, Step, show_difference

_WEAK_TYPE_GAP, _FEWEST_OF_A_TYPE = 0.1, 10
_ROOM_TO_GAIN = 0.8  # above this F1, a close donor has taught most of what projection would


def advice(data: RunData, results: Results) -> list[str]:
    return [*_on_steps(data, results), *_on_languages(data, results), *_on_types(results), *_on_budgets(data)]


def _bare(data: RunData) -> list[str]:
    """The recipients that have no labels."""
    return [name.source for name in expand(getattr(data.config, "recipients", [])) if name.is_language_code]


def _on_steps(data: RunData, results: Results) -> Iterator[str]:
    tables = results.development | results.tests
    recipients = {row["lang"] for row in results.data if row["role"] in ("recipient", "parallel")} | set(_bare(data))
    cures = {
        Step.LABELS: ("Label more: `xlmr-transfer suggest` picks the sentences.", "Run `xlmr-transfer check` on them."),
        Step.PARALLEL: (
            "More text of that kind may add more.",
            "Try text that is closer to yours, or richer in names.",
        ),
        Step.RAW: ("More text of that kind may add more.", "Leave --unlabelled out, or try text closer to yours."),
        Step.SURGERY: ("Confirm it with another --seed.", "Leave the surgical methods out."),
    }
    for rung in (rung for rung in results.ladder if rung["against"]):
        # A score in a donor's language says nothing of what a step did for the recipients.
        if (corpus := next((name for name in rung["scores"] if recipients & tables[name].keys()), None)) is None:
            continue
        gain = rung["scores"][corpus]["difference"]
        cure = _cure(gain, *cures[Step(rung["step"])])
        yield f"{rung['step'].capitalize()}: {show_difference(gain)} on {corpus}. {cure}"


def _cure(gain: dict[str, float], more: str, mend: str) -> str:
    if gain["low"] > 0:
        return more
    # A step that changed no score, such as surgery that chose no edit, leaves nothing in doubt.
    if gain["high"] < 0 or not any(gain.values()):
        return mend
    return "More scored sentences would tell if it helps."


def _on_languages(data: RunData, results: Results) -> Iterator[str]:
    bare = _bare(data)
    scored = {part.lang for part in [*data.development, *data.tests]}
    if unscored := [lang for lang in bare if lang not in scored]:
        yield f"No score here is in {', '.join(unscored)}. A hundred labelled sentences would both test and teach it."
    if not getattr(data.config, "parallel", True) and results.selection[results.best] < _ROOM_TO_GAIN:
        labelled = [row["lang"] for row in results.data if row["role"] == "recipient"]
        wanted = [lang for lang in dict.fromkeys(labelled + bare) if lang != UNKNOWN_LANGUAGE]
        if offered := [lang for lang in wanted if names_with_language(["ntrex"], lang)]:
            yield f"Add --parallel ntrex: it has news in {', '.join(offered)} to project labels into."


def _on_types(results: Results) -> Iterator[str]:
    rows = [
        arms[results.best] for table in results.development.values() for lang, arms in table.items() if lang != MEAN
    ]
    by_type = defaultdict(list)
    for type_, scores in (item for row in rows for item in row["types"].items()):
        by_type[type_].append(scores)
    support = {type_: sum(scores["support"] for scores in found) for type_, found in by_type.items()}
    f1 = {
        type_: sum(scores["f1"] * scores["support"] for scores in found) / support[type_]
        for type_, found in by_type.items()
        if support[type_] >= _FEWEST_OF_A_TYPE
    }
    if f1 and f1[weakest := min(f1, key=f1.__getitem__)] < results.selection[results.best] - _WEAK_TYPE_GAP:
        yield f"{weakest} is the weakest type, at F1 {100 * f1[weakest]:.0f}. See its errors in the report."


def _on_budgets(data: RunData) -> Iterator[str]:
    if data.cuts:
        yield f"Word budgets cut {len(data.cuts)} of the training corpora short. Raise them, if you have the time."
