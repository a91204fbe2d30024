"""Reading result files, and writing their numbers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from scipy.stats import t

from xlmr_transfer.files import read_json
from xlmr_transfer.scoring.results import show_difference

ROOT = Path(__file__).parents[2]
Rows = Iterator[list[str]]


def result(name: str) -> Any:
    return read_json(ROOT / "results" / f"{name}.json")


def seeds(name: str) -> list[Any]:
    return [read_json(path) for path in sorted(ROOT.glob(f"results/{name}_seed*.json"))]


def tenths(*values: float) -> list[str]:
    return [f"{value:.1f}" for value in values]


def f1(scores: dict[str, Any]) -> str:
    return f"{100 * scores['f1']:.1f}"


def bsnlp(scores: dict[str, Any]) -> str:
    return " / ".join(map(f1, scores["bsnlp"].values()))


def difference(scores: dict[str, Any]) -> str:
    return show_difference(scores["difference"]).replace("-", "−") if "difference" in scores else ""


def over_seeds(values: Iterable[float], sign: str = "") -> str:
    """Their mean, with the half-width of its 95% t interval."""
    values = list(values)
    mean = f"{fmean(values):{sign}.1f}".replace("-", "−")
    if len(values) == 1:
        return mean
    return f"{mean} ± {t.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5:.1f}"
