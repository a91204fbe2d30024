"""The report's plots, as addresses that hold the picture."""

import warnings
from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from xlmr_transfer.scoring.error_types import KINDS

_POINTS = 60
_COLOURS = ("#3b6fb6", "#d98324", "#c2434b", "#7d5ba6", "#3f9b6d", "#767676")


def embedded(figure: Figure) -> str:
    picture = BytesIO()
    # The browser draws the letters, so it does not matter which ones matplotlib's font lacks.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "report"}), warnings.catch_warnings(action="ignore"):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(picture.getvalue()).decode()


def _axes(height: float = 2.8) -> Any:
    axes = Figure((4.8, height), layout="constrained").subplots()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_prop_cycle(color=_COLOURS)
    return axes


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def learning_curves(losses: Mapping[str, Sequence[float]]) -> list[str]:
    """A plot for each arm, with its stages end to end. A stage is titled `ARM` or `ARM: STEP`."""
    plots: dict[str, Any] = {}
    steps: dict[str, int] = {}
    for title, values in losses.items():
        arm, _, step = title.partition(": ")
        if arm not in plots:
            plots[arm], steps[arm] = _axes(), 0
            plots[arm].set(title=_literal(arm), xlabel="update", ylabel="training loss")
        bins = np.array_split(np.arange(len(values)), max(1, min(_POINTS, len(values) // 3)))
        points = [(steps[arm] + bin_.mean() + 1, np.take(values, bin_).mean()) for bin_ in bins]
        plots[arm].plot(*zip(*points, strict=True), marker=".", label=_literal(step))
        steps[arm] += len(values)
    for axes in plots.values():
        axes.set_ylim(bottom=0)
        if axes.get_legend_handles_labels()[1]:
            axes.legend(frameon=False, ncols=2, fontsize="small")
    return [embedded(axes.figure) for axes in plots.values()]


def error_bars(errors: Mapping[str, Mapping[str, Mapping[str, int]]]) -> str:
    axes, left = _axes(1.2 + 0.35 * len(errors)), np.zeros(len(errors))
    for kind in KINDS[1:]:
        counts = [sum(kinds[kind] for kinds in types.values()) for types in errors.values()]
        axes.barh(list(map(_literal, errors)), counts, left=left, label=kind)
        left += counts
    axes.invert_yaxis()
    axes.set(xlabel="errors on development data")
    axes.figure.legend(frameon=False, ncols=4, loc="outside upper center", fontsize="small", columnspacing=1)
    return embedded(axes.figure)


def label_counts(counts: Mapping[str, Mapping[str, int]]) -> str:
    """Labelled words of each type, on each source side and after projection: the paper's Figure 4."""
    axes, types, width = _axes(), list(next(iter(counts.values()))), 0.8 / len(counts)
    for number, (side, by_type) in enumerate(counts.items()):
        places = np.arange(len(types)) - 0.4 + width * (number + 0.5)
        axes.bar(places, list(by_type.values()), width, label=_literal(side))
    axes.set_xticks(range(len(types)), list(map(_literal, types)))
    axes.set(ylabel="labelled words")
    axes.figure.legend(frameon=False, ncols=4, loc="outside upper center", fontsize="small")
    return embedded(axes.figure)


def coverage_histogram(counts: Sequence[int]) -> str:
    axes = _axes()
    axes.stairs(counts, np.linspace(0, 100, len(counts) + 1), fill=True)
    axes.set(xlabel="% of a sentence's words that have a link", ylabel="kept sentences")
    return embedded(axes.figure)
