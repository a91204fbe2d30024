"""What labelling is worth, and whether `joint` has the right schedule for it.

From one pass over English WikiGold, `joint` learns 10, 100 or 1,000 sentences of a language: on its default schedule,
and at each point of a grid over passes and rates. The score is entity F1 on a sample of development data.

Each finished point is added to the results file, and the same command goes on from there, the cheapest points first.

XLMR_TRANSFER_DATA=DIR python benchmarks/labelling.py RUN_FOLDER [--sizes 10 100] [--points default 10x2]
"""

import argparse
from collections import defaultdict
from copy import copy
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from xlmr_transfer import TransferConfig
from xlmr_transfer.evaluation.tables import score_part
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import joint
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.processes import tune_process

RESULTS = Path(__file__).parents[1] / "results" / "labelling.json"
CORPORA = {"ha": "masakhaner:ha", "yo": "masakhaner:yo", "zu": "masakhaner:zu", "sl": "slavicner:sl"}
PASSES, RATE_SHARES = {0: (), 10: (1, 10, 30, 60), 100: (1, 4, 10, 20), 1000: (1, 3, 6)}, (0.4, 1, 2)
SETTINGS = TransferConfig(
    donors=["wikigold:en@all"], donor_epochs=1, types=["PER", "LOC", "ORG"], development_words=5000
)


def f1_at(data: TransferData, stages: Stages, size: int, point: str) -> float:
    """A point is `default`, or PASSESxRATE_SHARE."""
    data, (recipient,) = copy(data), data.recipients
    drawn = np.random.default_rng(data.config.seed).permutation(len(recipient.labelled))[:size]
    data.recipients = [replace(recipient, labelled=[recipient.labelled[index] for index in drawn])]
    if point != "default":
        passes, share = point.split("x")
        data.config = replace(data.config, recipient_epochs=int(passes), recipient_rate_share=float(share))
    model = joint.plan(Bench(data, stages), "joint")
    (spans,) = predict(model, data.development, f"{recipient.code}, {size} sentences, {point}")
    stages.drop_weights([model.key] if size else [])
    return round(100 * score_part(data.development[0], spans, data.learnt_types)[0]["f1"], 1)


def main(arguments: argparse.Namespace) -> None:
    corpora = {lang: [CORPORA[lang]] for lang in arguments.languages}
    runs = {lang: TransferData(replace(SETTINGS, recipients=name, development=name)) for lang, name in corpora.items()}
    for size in arguments.sizes:
        grid = [f"{passes}x{share}" for passes in PASSES[size] for share in RATE_SHARES]
        for point in arguments.points or ["default", *grid]:
            for lang, data in runs.items():
                if lang not in finished(arguments.output)[str(size)].get(point, {}):
                    f1 = f1_at(data, Stages(arguments.folder), size, point)
                    row = (results := finished(arguments.output))[str(size)].setdefault(point, {})
                    row[lang] = f1
                    if row.keys() >= CORPORA.keys():
                        row["mean"] = round(fmean(row[code] for code in CORPORA), 1)
                    write_json(arguments.output, results)


def finished(path: Path) -> dict[str, dict[str, dict[str, float]]]:
    """F1 by size, point and language."""
    return defaultdict(dict, read_json(path) if path.exists() else {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the cache of stages")
    parser.add_argument("--languages", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--sizes", nargs="+", type=int, choices=PASSES, default=list(PASSES))
    parser.add_argument("--points", nargs="+")
    parser.add_argument("--output", type=Path, default=RESULTS)
    tune_process()
    main(parser.parse_args())
