"""The shape of `results.json`, and the tables that are printed from it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from xlmr_transfer.files import read_versioned, write_json

FORMAT = 2  # format 1 has no ladder and no advice
MEAN = "mean"
_ARMS_WITH_INTERVALS = 3  # more would not fit a terminal; the ladder and the report have them

# language (or MEAN) -> arm -> scores. All but the control's have a `difference` from it, with its interval.
Table = dict[str, dict[str, dict[str, Any]]]


class Step(StrEnum):
    """What a user can bring, in the order of the ladder."""

    DONORS = "the donors alone"
    LABELS = "your labels"
    PARALLEL = "parallel text"
    RAW = "raw text"
    SURGERY = "embedding surgery"


@dataclass(frozen=True)
class Results:
    key: str  # of everything that the models and the choice among them depend on
    control: str
    best: str
    selection: dict[str, float]  # each arm's mean F1 over the development sets
    development: dict[str, Table]
    tests: dict[str, Table]
    data: list[dict[str, Any]]
    settings: dict[str, Any]
    environment: dict[str, Any]
    stages: list[dict[str, Any]]
    remarks: list[str] = field(default_factory=list)
    # For each step: its `arm`, the arm that it is set `against`, and by corpus its `f1` and `difference`.
    ladder: list[dict[str, Any]] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        write_json(path, {"format": FORMAT} | rounded(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> "Results":
        return cls(**read_versioned(path, FORMAT))

    @property
    def rival(self) -> str:
        """The best method. One that only ties with the control, as a step that was not taken does, comes last."""
        scores, control = self.selection, self.control
        return max(scores, key=lambda arm: (arm != control, scores[arm] != scores[control], scores[arm]))

    def verdict(self) -> str:
        if len(self.selection) == 1:
            return f"F1 on development data: {100 * self.selection[self.best]:.1f}."
        scores = ", ".join(f"{arm} {100 * score:.1f}" for arm, score in self.selection.items())
        if self.selection[self.best] < max(self.selection.values()):
            return f"Handed over: {self.best}. On development data: {scores}."
        return f"Best on development data: {self.best} ({scores})."

    def summary(self) -> str:
        """In Markdown: the test tables, the ladder, the verdict, and what to try next."""
        tables = []
        for name, table in self.tests.items():
            rows = table_rows(table, differences=len(self.selection) <= _ARMS_WITH_INTERVALS)
            tables.append(f"{name}: entity F1\n\n{markdown(rows)}")
            if rows := bsnlp_rows(table):
                tables.append(f"{name}: BSNLP F, strict / relaxed exact / relaxed partial\n\n{markdown(rows)}")
        if len(self.ladder) > 1:
            tables.append(f"What helped: entity F1, and each step's gain\n\n{markdown(ladder_rows(self.ladder))}")
        advice = ["\n- ".join(["To try next:", *self.advice])] if self.advice else []
        return "\n\n".join([*tables, *self.remarks, self.verdict(), *advice])


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def show_difference(difference: dict[str, float]) -> str:
    value, low, high = (100 * difference[name] for name in ("value", "low", "high"))
    return f"{value:+.1f} [{low:+.1f}, {high:+.1f}]"


def table_rows(table: Table, *, differences: bool = True) -> list[list[str]]:
    """Languages by methods, under a header. A difference from the control follows each method."""
    rows = []
    for language, arms in table.items():
        header, row = ["language"], [language]
        for arm, scores in arms.items():
            header.append(arm)
            row.append(f"{100 * scores['f1']:.1f}")
            if differences and "difference" in scores:
                header.append("difference [95%]")
                row.append(show_difference(scores["difference"]))
        rows.append(row)
    return [header, *rows]


def ladder_rows(ladder: Sequence[dict[str, Any]]) -> list[list[str]]:
    """Steps by corpora, under a header."""
    rows = [["step", "arm", *(cell for corpus in ladder[0]["scores"] for cell in (corpus, "gain [95%]"))]]
    for rung, below in zip(ladder, [None, *(rung["arm"] for rung in ladder)], strict=False):
        arm = rung["arm"] if rung["against"] == below else f"{rung['arm']}, against {rung['against']}"
        rows.append([f"+ {rung['step']}" if rung["against"] else rung["step"], arm])
        for scores in rung["scores"].values():
            rows[-1] += [f"{100 * scores['f1']:.1f}", show_difference(scores["difference"]) if rung["against"] else ""]
    return rows


def bsnlp_rows(table: Table) -> list[list[str]]:
    """Languages by methods, under a header; nothing if the corpus has no entity ids."""
    rows = [
        [language, *(" / ".join(f"{100 * v['f1']:.1f}" for v in scores["bsnlp"].values()) for scores in arms.values())]
        for language, arms in table.items()
        if all("bsnlp" in scores for scores in arms.values())
    ]
    return [["language", *next(iter(table.values()))], *rows] if rows else []


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table that also lines up in a terminal. The first row is the header."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in [rows[0], rule, *rows[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
