"""`recipes/masakhaner.py` for some seeds: its time and memory, and its model on all of the eight test sets.

The seeds share a run folder, and so the tags and links of the parallel text: only the first, in an empty folder, pays
for a whole run. Each seed's own results go to results/ as well, and the same command goes on after a finished seed.

XLMR_TRANSFER_DATA=DIR python benchmarks/masakhaner.py RUN_FOLDER SEED...
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from measuring import in_own_process

from xlmr_transfer.files import read_json, write_json

ROOT = Path(__file__).parents[1]
OUTPUT = ROOT / "results" / "masakhaner.json"


def run_recipe(folder: Path, seed: str) -> dict[str, int]:
    flags = ["--overwrite", "--output-dir", folder, "--seed", seed]
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, ROOT / "recipes/masakhaner.py", *flags]).pid, 0)
    if status:
        sys.exit(f"the recipe failed with seed {seed}")
    return {"cpu_minutes": round((usage.ru_utime + usage.ru_stime) / 60), "peak_mb": usage.ru_maxrss // 1024}


def whole_test_sets(folder: Path) -> dict[str, float]:
    """It imports here, so that the process which starts the recipe stays small: `ru_maxrss` is inherited."""
    from xlmr_transfer.processes import tune_process

    tune_process()
    from xlmr_transfer import Tagger
    from xlmr_transfer.corpora.loading import open_corpora
    from xlmr_transfer.corpora.settings import ReadOptions
    from xlmr_transfer.evaluation.models import evaluate

    settings, tagger = read_json(folder / "results.json")["settings"], Tagger.from_pretrained(folder / "best")
    corpora = open_corpora(settings["tests"], ReadOptions(types=settings["types"]))
    f1 = {corpus.name.lang: 100 * evaluate(tagger, [corpus], settings["types"])["f1"] for corpus in corpora}
    return {lang: round(score, 2) for lang, score in (f1 | {"mean": fmean(f1.values())}).items()}


def main(folder: Path, seeds: list[str]) -> None:
    results = read_json(OUTPUT) if OUTPUT.exists() else {}
    for seed in seeds:
        if (name := f"seed {seed}") not in results:
            results[name] = run_recipe(folder, seed) | {"f1": in_own_process(whole_test_sets, folder)}
            shutil.copyfile(folder / "results.json", OUTPUT.with_stem(f"masakhaner_seed{seed}"))
            write_json(OUTPUT, results)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
