"""The shape of `distillation.json`: a student beside its teacher."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from xlmr_transfer.files import write_json
from xlmr_transfer.scoring.results import Table, markdown, rounded

FORMAT, DISTILLATION_FILE = 1, "distillation.json"
TEACHER, STUDENT = "teacher", "student"


@dataclass(frozen=True)
class Distillation:
    development: dict[str, Table]
    tests: dict[str, Table]
    agreement: float | None  # entity F1 against the teacher's entities, if it found any, in text that is new to it
    words_per_second: dict[str, float]
    megabytes: dict[str, float]
    data: list[dict[str, Any]]
    settings: dict[str, Any]
    environment: dict[str, Any]
    remarks: list[str]

    def save(self, path: Path) -> None:
        write_json(path, {"format": FORMAT} | rounded(asdict(self)))

    def rows(self) -> list[list[str]]:
        """Under a header. A corpus of several languages has their mean."""
        rows = [["", TEACHER, STUDENT]]
        for role, tables in {"development": self.development, "test": self.tests}.items():
            for corpus, table in tables.items():
                scores = [*table.values()][-1].values()
                rows.append([f"{role} F1, {corpus}", *(f"{100 * model['f1']:.1f}" for model in scores)])
        if self.agreement is not None:
            rows.append(["agreement on held-out text, as F1", "", f"{100 * self.agreement:.1f}"])
        for title, figures in {"words a second": self.words_per_second, "MB on disk": self.megabytes}.items():
            rows.append([title, *(f"{figure:,.0f}" for figure in figures.values())])
        return rows

    def summary(self) -> str:
        return "\n\n".join([markdown(self.rows()), *self.remarks])
