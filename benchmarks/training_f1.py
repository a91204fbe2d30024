"""Seconds of training against Polish development F1: ours and a tuned `Trainer`, for one epoch and for three.

XLMR_TRANSFER_DATA=DIR python benchmarks/training_f1.py SEED... > results/training_f1.json
"""

import json
import sys

import torch
from trainers import polish, trained

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.entities import entity_scores

WORDS, SCORED_WORDS, EPOCHS = 24_000, 8_000, (1, 3)


def f1(tagger: Tagger, sentences: list[Sentence]) -> float:
    found = tagger.tag_words([row.tokens for row in sentences])
    return 100 * entity_scores([row.tags for row in sentences], found)["f1"]


def measure(name: str, epochs: int, seed: int) -> dict[str, float]:
    network, seconds = trained(name, polish("train", WORDS), epochs, seed)
    return {"seconds": round(seconds), "f1": round(f1(Tagger(network.eval()), polish("validation", SCORED_WORDS)), 1)}


def main(seeds: list[int]) -> None:
    report = {"precision": resolve_precision("auto"), "threads": torch.get_num_threads(), "words": WORDS}
    report["runs"] = {
        name: {epochs: [measure(name, epochs, seed) for seed in seeds] for epochs in EPOCHS}
        for name in ("ours", "tuned-8")
    }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main(list(map(int, sys.argv[1:])))
