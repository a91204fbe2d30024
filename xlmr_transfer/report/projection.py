"""The projection paper's Table 2 and Figures 2 to 4, from a study's figures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.stats import rankdata

STUDY_FILE, STUDY_FORMAT = "study.json", 1

Case = dict[str, Any]


def table_2(study: dict[str, Any]) -> list[list[str]]:
    """Test F1 with the default number of sources, and with the number that development data chose."""

    def shown(scores: dict[str, float] | None) -> str:
        return "-" if scores is None else f"{100 * scores['f1']:.1f}"

    header = ["text", "target", "supervised", f"n = {study['settings']['source_count']}", "best n", "n", "order"]
    rows = [
        [
            case["parallel"],
            case["target"],
            *map(shown, case["test"].values()),
            str(case["best_count"]),
            case["best_order"],
        ]
        for case in study["cases"]
    ]
    return [header, *rows]


def figures(study: dict[str, Any]) -> dict[str, Figure]:
    texts = defaultdict(list)
    for case in study["cases"]:
        texts[case["parallel"]].append(case)
    return {
        "Source order, number of sources, sentence selection and vote weights (Figure 2)": _tuning(texts),
        "Precision and recall by the number of sources (Figure 3)": _curves(texts),
        "Label counts (Figure 4)": _label_counts(texts),
    }


def _mean_curve(curves: Sequence[Sequence[dict[str, float]]], measure: str = "f1") -> np.ndarray:
    """Over the targets, as far as all of them go."""
    return 100 * np.array([np.mean([point[measure] for point in points]) for points in zip(*curves, strict=False)])


def _grid(rows: int, columns: int) -> tuple[Figure, Any]:
    figure = Figure((3.6 * columns, 3 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False)


def _plot(axes: Any, curves: dict[str, np.ndarray], title: str, x: Sequence[int] | None = None) -> None:
    for name, curve in curves.items():
        axes.plot(x[: len(curve)] if x else range(1, len(curve) + 1), curve, marker="o", label=name)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="sentences kept" if x else "sources", ylabel="development score")
    axes.legend()


def _tuning(texts: dict[str, list[Case]]) -> Figure:
    figure, grid = _grid(len(texts), 4)
    for (orders, counts, selection, weights), (title, cases) in zip(grid, texts.items(), strict=True):
        first = cases[0]
        _plot(
            orders,
            {name: _mean_curve([case["orders"][name] for case in cases]) for name in first["orders"]},
            f"{title}: order",
        )
        best = [[-point["f1"] for point in case["orders"][case["best_order"]]] for case in cases]
        ranks = np.mean([rankdata(scores[: min(map(len, best))]) for scores in best], axis=0)
        counts.bar([str(n) for n in range(1, len(ranks) + 1)], ranks)
        counts.set(title="number of sources", xlabel="sources", ylabel="mean rank (lower is better)")
        kept = {name: _mean_curve([case["selection"][name] for case in cases]) for name in first["selection"]}
        _plot(selection, kept, "sentence selection", first["sizes"])
        weights.plot(list(first["weights"]), _mean_curve([list(case["weights"].values()) for case in cases]), "o")
        weights.set(title="vote weights", ylabel="development score")
    return figure


def _curves(texts: dict[str, list[Case]]) -> Figure:
    figure, grid = _grid(1, len(texts))
    for axes, (title, cases) in zip(grid[0], texts.items(), strict=True):
        best = [case["orders"][case["best_order"]] for case in cases]
        _plot(axes, {measure: _mean_curve(best, measure) for measure in ("precision", "recall", "f1")}, title)
    return figure


def _label_counts(texts: dict[str, list[Case]]) -> Figure:
    """Labelled words on a source side, as a mean over the sources that all the texts have."""
    figure, ((absolute, relative),) = _grid(1, 2)
    sides = {title: {k: v for case in cases for k, v in case["label_counts"].items()} for title, cases in texts.items()}
    shared = set.intersection(*map(set, sides.values()))
    for number, (title, side) in enumerate(sides.items()):
        counts = np.mean([list(side[lang].values()) for lang in shared or side], axis=0)
        types, width = list(next(iter(side.values()))), 0.8 / len(sides)
        places = np.arange(len(types)) - 0.4 + width * (number + 0.5)
        for axes, heights in ((absolute, counts), (relative, 100 * counts / max(1, counts.sum()))):
            axes.bar(places, heights, width, label=title.replace("$", r"\$"))
            axes.set_xticks(range(len(types)), types, parse_math=False)
    absolute.set(ylabel="labelled words")
    relative.set(ylabel="% of labelled words")
    absolute.legend()
    return figure
