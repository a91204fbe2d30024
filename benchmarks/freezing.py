"""Which layers should learn from a small corpus, and at what rate: development F1 in Polish, and in other languages.

A point is FROZEN_LAYERSxRATE. Each finished run is added to the results file, and the same command goes on from there.

XLMR_TRANSFER_DATA=DIR python benchmarks/freezing.py MODEL POINT...
"""

import argparse
import time
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from spelling import DATA
from trainers import LABELS, TYPES, polish

from xlmr_transfer import Tagger, TransferConfig
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.training.loop import train

WORDS, SCORED_WORDS, EPOCHS, SEEDS = 24_000, 8_000, 3, (0, 1, 2)


@cache
def scored() -> dict[str, list[list[Sentence]]]:
    others = TransferData(TransferConfig(donors=["starter:pl"], types=TYPES, **DATA)).development
    return {"Polish": [polish("validation", SCORED_WORDS)], "others": [part.sentences for part in others]}


def measure(model: str, point: str, seed: int) -> dict[str, float]:
    frozen, rate = point.split("x")
    settings = TransferConfig(frozen_layers=int(frozen), learning_rate=float(rate), seed=seed).training(EPOCHS)
    network, sentences, started = (
        EncoderNetwork.with_head(model, LABELS, seed),
        polish("train", WORDS),
        time.monotonic(),
    )
    with TemporaryDirectory() as folder:
        train(network, sentences, settings, Path(folder, "step"), f"{point}, seed {seed}")
    seconds, tagger = round(time.monotonic() - started), Tagger(network)

    def f1(rows: list[Sentence]) -> float:
        return 100 * entity_scores([row.tags for row in rows], tagger.tag_words([row.tokens for row in rows]))["f1"]

    return {"seconds": seconds} | {name: round(fmean(map(f1, parts)), 1) for name, parts in scored().items()}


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
