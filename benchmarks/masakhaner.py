"""The models of `recipes/masakhaner.py` on all of MasakhaNER's eight test sets, of which the recipe scores a sample.

Each run's `best/` is added to the results file under its seed, a language at a time, and the same command goes on.

XLMR_TRANSFER_DATA=DIR python benchmarks/masakhaner.py RUN_FOLDER... [--output FILE]
"""

import argparse
from pathlib import Path
from statistics import fmean

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.evaluation.models import evaluate
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.results import Results


def main(folder: Path, output: Path) -> None:
    settings, tagger = Results.load(folder / "results.json").settings, Tagger.from_pretrained(folder / "best")
    results = read_json(output) if output.exists() else {}
    f1 = results.setdefault(f"seed {settings['seed']}", {})
    for corpus in open_corpora(settings["tests"], ReadOptions(types=settings["types"])):
        if corpus.name.lang not in f1:
            f1[corpus.name.lang] = round(100 * evaluate(tagger, [corpus], settings["types"])["f1"], 2)
            write_json(output, results)
    f1["mean"] = round(fmean(score for lang, score in f1.items() if lang != "mean"), 2)
    write_json(output, results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "results" / "masakhaner.json")
    arguments = parser.parse_args()
    tune_process()
    for run in arguments.folders:
        main(run, arguments.output)
