"""The embedding paper's Tables 3 and 4, with its published figures beside ours."""

from collections.abc import Mapping
from typing import Any

from xlmr_transfer.scoring.results import MEAN, Results, Table, markdown, show_difference

_W, _S = "W (wikiner-gold)", "S (slavicner)"
_RECIPIENTS = {"pl": ("bg", "cs", "ru", "sl", "uk", "be"), "ru": ("bg", "cs", "pl", "sl", "uk", "be")}
# F1 by donor, method, corpus and recipient. S has no Belarusian.
_PUBLISHED = {
    "pl": {
        "baseline": {_W: (77, 84, 76, 80, 78, 77), _S: (82, 87, 82, 83, 81)},
        "cognates": {_W: (83, 89, 81, 85, 84, 82), _S: (83, 88, 83, 84, 84)},
        "wechsel-k3": {_W: (84, 89, 83, 85, 84, 83), _S: (83, 89, 84, 85, 85)},
        "wechsel-k5": {_W: (85, 90, 84, 85, 86, 84), _S: (84, 91, 85, 86, 86)},
        "wechsel-k7": {_W: (84, 89, 81, 84, 84, 82), _S: (82, 88, 84, 84, 83)},
    },
    "ru": {
        "baseline": {_W: (79, 78, 79, 77, 83, 81), _S: (80, 84, 85, 82, 79)},
        "cognates": {_W: (81, 85, 83, 82, 84, 84), _S: (80, 86, 85, 83, 84)},
        "wechsel-k3": {_W: (82, 85, 84, 83, 85, 84), _S: (80, 87, 86, 83, 85)},
        "wechsel-k5": {_W: (82, 86, 84, 83, 86, 85), _S: (81, 88, 86, 84, 87)},
        "wechsel-k7": {_W: (81, 85, 84, 83, 84, 84), _S: (80, 85, 84, 82, 83)},
    },
}


def study_tables(study: Mapping[str, Results]) -> str:
    """The paper's S comes from the shared task's script, so it stands beside the BSNLP scores."""
    parts = []
    for donor, results in study.items():
        for corpus, table in results.tests.items():
            caption = f"Donor {donor}, {corpus}"
            published = {arm: _published(donor, arm, corpus, table) for arm in results.selection}
            parts += [f"{caption}: entity F1", markdown(_entity_rows(table, published if corpus == _W else {}))]
            if corpus == _S:
                parts += [f"{caption}: BSNLP F, strict / relaxed exact / relaxed partial"]
                parts += [markdown(_bsnlp_rows(table, published))]
        parts += [*results.remarks, results.verdict()]
    return "\n\n".join([*parts, "Figures in brackets after a score are the paper's."])


def _published(donor: str, arm: str, corpus: str, table: Table) -> dict[str, str]:
    figures = dict(
        zip(_RECIPIENTS.get(donor, ()), _PUBLISHED.get(donor, {}).get(arm, {}).get(corpus, ()), strict=False)
    )
    shown = {lang: f" ({figure})" for lang, figure in figures.items()}
    if figures.keys() == table.keys() - {MEAN}:
        shown[MEAN] = f" ({sum(figures.values()) / len(figures):.1f})"
    return shown


def _entity_rows(table: Table, published: Mapping[str, Mapping[str, str]]) -> list[list[str]]:
    rows = [["method", *table, "from the control [95%]"]]
    for arm, last in [*table.values()][-1].items():
        cells = [_percent(row[arm]) + published.get(arm, {}).get(lang, "") for lang, row in table.items()]
        rows.append([arm, *cells, show_difference(last["difference"]) if "difference" in last else ""])
    return rows


def _bsnlp_rows(table: Table, published: Mapping[str, Mapping[str, str]]) -> list[list[str]]:
    rows = [["method", *table]]
    for arm, figures in published.items():
        scores = {lang: " / ".join(map(_percent, row[arm]["bsnlp"].values())) for lang, row in table.items()}
        rows.append([arm, *(shown + figures.get(lang, "") for lang, shown in scores.items())])
    return rows


def _percent(scores: Mapping[str, Any]) -> str:
    return f"{100 * scores['f1']:.1f}"
