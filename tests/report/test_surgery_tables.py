from pathlib import Path

from xlmr_transfer.report.surgery import study_tables
from xlmr_transfer.scoring.results import Results

RESULTS = Path(__file__).parents[2] / "results"


def test_the_papers_figures_stand_beside_ours():
    results = Results.load(RESULTS / "surgery_pl.json")
    row = next(line for line in study_tables({"pl": results}).splitlines() if line.startswith("| wechsel-k5"))
    ours = [scores["wechsel-k5"]["f1"] for scores in results.tests["W (wikiner-gold)"].values()]
    published = [85, 90, 84, 85, 86, 84, 85.7]
    cells = [cell.strip() for cell in row.split("|")[2:9]]
    assert cells == [f"{100 * f1:.1f} ({figure})" for f1, figure in zip(ours, published, strict=True)]
