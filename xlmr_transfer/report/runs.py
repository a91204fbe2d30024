"""The report of a run, of a study, or of several runs side by side, from the files in their folders."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.files import output_file, read_versioned
from xlmr_transfer.hub.contents import REPORT_FILE, RESULTS_FILE
from xlmr_transfer.ownership import updating
from xlmr_transfer.report import plots, projection
from xlmr_transfer.report.details import DETAILS_FILE, Details
from xlmr_transfer.report.differences import NOTHING_SHARED, difference_rows
from xlmr_transfer.report.highlights import compared
from xlmr_transfer.report.pages import render
from xlmr_transfer.scoring.error_types import KINDS
from xlmr_transfer.scoring.results import MEAN, Results, bsnlp_rows, markdown
from xlmr_transfer.unrecorded import is_our_page


def write_report(folders: Sequence[Path], path: Path | None = None) -> Path:
    """One folder's report goes into it. A folder of run folders stands for them all."""
    if path is None and len(folders) > 1:
        raise UserError("a comparison belongs to no one run. Name its file with -o.")
    path = path or folders[0] / REPORT_FILE
    page = "".join(_comparison(folders) if len(folders) > 1 else _page(folders[0])).encode()
    if path.name == REPORT_FILE and any(path.parent.resolve() == folder.resolve() for folder in folders):
        with updating(path.parent) as draft:
            (draft / REPORT_FILE).write_bytes(page)
    elif path.is_file() and path.stat().st_size and not is_our_page(path):
        raise UserError(f"{path} is no report, and would be lost. Give -o another name.")
    else:
        with output_file(path) as file:
            file.write(page)
    return path


def _page(folder: Path) -> Iterator[str]:
    if (folder / projection.STUDY_FILE).is_file():
        study = read_versioned(folder / projection.STUDY_FILE, projection.STUDY_FORMAT)
        figures = {name: plots.embedded(figure) for name, figure in projection.figures(study).items()}
        return render("study", title=folder.resolve().name, rows=projection.table_2(study), figures=figures)
    if (folder / RESULTS_FILE).is_file() or (folder / DETAILS_FILE).is_file():
        return _run(folder)
    return _comparison(sorted(path.parent for path in folder.glob(f"*/{RESULTS_FILE}")) or [folder])


def _run(folder: Path) -> Iterator[str]:
    """A run that only projects has no results, and a copied `results.json` has no details."""
    results = Results.load(folder / RESULTS_FILE) if (folder / RESULTS_FILE).is_file() else None
    details = Details.load(folder / DETAILS_FILE) if (folder / DETAILS_FILE).is_file() else Details()
    projected = details.projection
    return render(
        "run",
        title=folder.resolve().name,
        results=results,
        details=details,
        verdict=results and _verdict(results),
        bsnlp_rows=bsnlp_rows,
        kinds=KINDS,
        types=projected["types"] if projected else sorted({name for arm in details.errors.values() for name in arm}),
        sentences=list(map(compared, details.sentences)),
        curves=plots.learning_curves(details.losses),
        error_bars=details.errors and plots.error_bars(details.errors),
        projection_plots=projected
        and [plots.label_counts(projected["label_counts"]), plots.coverage_histogram(projected["coverage"])],
    )


def _verdict(results: Results) -> dict[str, Any]:
    """The best method other than the control, with its difference from it on each test corpus as a whole."""
    tables = results.tests or results.development
    return {
        "rival": results.rival,
        "rows": {name: [*table.values()][-1] for name, table in tables.items()},
        "is_starter": any(row["corpus"] == "starter" for row in results.data),
    }


def differences(folders: Sequence[Path]) -> str:
    rows = difference_rows(folders, _names(folders))
    return markdown(rows) if rows else NOTHING_SHARED


def _names(folders: Sequence[Path]) -> list[str]:
    if missing := next((folder for folder in folders if not (folder / RESULTS_FILE).is_file()), None):
        raise UserError(f"{missing} has no {RESULTS_FILE}. Give the folder of a finished run.")
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else list(map(str, folders))


def _comparison(folders: Sequence[Path]) -> Iterator[str]:
    names = _names(folders)
    runs = {name: Results.load(folder / RESULTS_FILE) for name, folder in zip(names, folders, strict=True)}
    tables = {}
    for corpus in dict.fromkeys(corpus for results in runs.values() for corpus in results.tests):
        having = {name: results.tests[corpus] for name, results in runs.items() if corpus in results.tests}
        languages = sorted({lang for table in having.values() for lang in table}, key=lambda lang: (lang == MEAN, lang))
        supports = [
            {lang: next(iter(row.values()))["support"] for lang, row in table.items()} for table in having.values()
        ]
        tables[corpus] = {"runs": having, "languages": languages, "alike": supports.count(supports[0]) == len(supports)}
    return render("comparison", title="Runs compared", runs=runs, tables=tables, shared=difference_rows(folders, names))
