"""Which layers should learn from a small corpus, and at what rate: development F1 in Polish, and in other languages.

A point is FROZEN_LAYERSxRATE. Each finished run is added to the results file, and the same command goes on from there.

XLMR_TRANSFER_DATA=DIR python benchmarks/freezing.py MODEL POINT...
"""

import argparse
from functools import cache
from pathlib import Path
from statistics import fmean

from spelling import DATA
from trainers import TYPES, polish, trained
from training_f1 import SCORED_WORDS, WORDS, f1

from xlmr_transfer import Tagger, TransferConfig
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import tune_process

EPOCHS, SEEDS = 3, (0, 1, 2)


@cache
def scored() -> dict[str, list[list[Sentence]]]:
    others = TransferData(TransferConfig(donors=["starter:pl"], types=TYPES, **DATA)).development
    return {"Polish": [polish("validation", SCORED_WORDS)], "others": [part.sentences for part in others]}


def measure(model: str, point: str, seed: int) -> dict[str, float]:
    frozen, rate = point.split("x")
    flags = {"frozen_layers": int(frozen), "learning_rate": float(rate), "precision": "float32"}
    network, seconds = trained("ours", polish("train", WORDS), EPOCHS, seed, model, **flags)
    tagger = Tagger(network)
    scores = {name: round(fmean(f1(tagger, rows) for rows in parts), 1) for name, parts in scored().items()}
    return {"seconds": round(seconds)} | scores


def main(arguments: argparse.Namespace) -> None:
    results = read_json(arguments.output) if arguments.output.exists() else {}
    for seed in SEEDS:
        for point in arguments.points:
            runs = results.setdefault(arguments.model, {}).setdefault(point, [])
            if len(runs) == seed:
                runs.append(measure(arguments.model, point, seed))
                write_json(arguments.output, results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("points", nargs="+")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "results" / "freezing.json")
    tune_process()
    main(parser.parse_args())
