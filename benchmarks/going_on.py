"""What adding a type costs the old ones. MODEL learns DATE from 60 Ukrainian sentences.

Each seed has other sentences, with either all four types labelled or DATE alone. The old types are scored on the
development data of MODEL's own run, and all four on that of the new corpus. Make MODEL with:

xlmr-transfer train --donors slavicner:cs,pl,ru --types PER LOC ORG --donor-words 24000 --donor-epochs 1 \\
    --development slavicner:cs,uk uner:ru --development-words 3000 --tests starter:cs

XLMR_TRANSFER_DATA=DIR python benchmarks/going_on.py MODEL RUN_FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from types import ModuleType

from spelling import DATA

from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.loading import keep_types, open_corpora
from xlmr_transfer.corpora.rows import Sentence, to_dataset
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.evaluation.tables import score_part
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import donors, joint
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.processes import tune_process

OLD, NEW, SENTENCES, SEEDS = ["LOC", "ORG", "PER"], ["DATE"], 60, (0, 1, 2)
SCORED = DATA | {"tests": ["lang-uk:uk@validation"], "types": OLD + NEW}


def measure(method: ModuleType, model: str, labelled: list[Sentence], seed: int, folder: Path) -> dict[str, float]:
    data = TransferData(TransferConfig(model=model, recipients=[to_dataset(labelled)], seed=seed, **SCORED))
    parts, plan = [*data.development, *data.tests], method.plan(Bench(data, Stages(folder)), f"seed {seed}")
    *own, new = zip(parts, predict(plan, parts, f"seed {seed}"), strict=True)
    f1 = {"old types, the parent's corpora": fmean(score_part(*pair, OLD)[0]["f1"] for pair in own)}
    f1 |= {"old types, the new corpus": score_part(*new, OLD)[0]["f1"], "DATE": score_part(*new, NEW)[0]["f1"]}
    return {name: round(100 * score, 1) for name, score in f1.items()}


def main(model: str, folder: Path) -> None:
    (corpus,) = open_corpora(["lang-uk:uk@train"], ReadOptions(types=OLD + NEW))
    dated = [row for row in corpus.split() if any(span.type in NEW for span in row.spans)]
    drawn = {seed: dated[seed :: len(dated) // SENTENCES][:SENTENCES] for seed in SEEDS}
    report = {"the parent": [measure(donors, model, drawn[0], 0, folder)]}
    for name, types in {"all types labelled": OLD + NEW, "DATE alone": NEW}.items():
        report[name] = [measure(joint, model, keep_types(rows, types), seed, folder) for seed, rows in drawn.items()]
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main(sys.argv[1], Path(sys.argv[2]))
