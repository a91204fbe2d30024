"""What adding a type costs the old ones. MODEL learns DATE from 60 Ukrainian sentences.

The sentences have either all four types labelled, or DATE alone. The old types are scored on the development data of
MODEL's own run, and all four on held-out sentences of the new corpus. Make MODEL with:

xlmr-transfer train --donors slavicner:cs,pl,ru --types PER LOC ORG --donor-words 24000 --donor-epochs 1 \\
    --development slavicner:cs,uk uner:ru --development-words 3000 --tests wikiner-gold:cs

XLMR_TRANSFER_DATA=DIR python benchmarks/going_on.py MODEL RUN_FOLDER
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from spelling import DATA

from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.loading import keep_types, open_corpora
from xlmr_transfer.corpora.rows import to_dataset
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.evaluation.tables import score_part
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import donors, joint
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.processes import tune_process

OLD, NEW, SENTENCES = ["LOC", "ORG", "PER"], ["DATE"], 60


def main(model: str, folder: Path) -> None:
    scored = DATA | {"development": [*DATA["development"], "lang-uk:uk@validation"]}
    (corpus,), report = open_corpora(["lang-uk:uk@train"], ReadOptions(types=OLD + NEW)), {}
    dated = [row for row in corpus.split() if any(span.type in NEW for span in row.spans)]
    rows = dated[:: len(dated) // SENTENCES][:SENTENCES]
    cases = {"the parent": rows, "all types labelled": rows, "DATE alone": keep_types(rows, NEW)}
    for name, labelled in cases.items():
        data = TransferData(TransferConfig(model=model, recipients=[to_dataset(labelled)], types=OLD + NEW, **scored))
        method = donors if name == "the parent" else joint
        found = predict(method.plan(Bench(data, Stages(folder)), name), data.development, name)
        *own, new = zip(data.development, found, strict=True)
        f1 = {"old types, the parent's corpora": fmean(score_part(*pair, OLD)[0]["f1"] for pair in own)}
        f1 |= {"old types, the new corpus": score_part(*new, OLD)[0]["f1"], "DATE": score_part(*new, NEW)[0]["f1"]}
        report[name] = {measure: round(100 * score, 1) for measure, score in f1.items()}
        print(name, report[name], file=sys.stderr)
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main(sys.argv[1], Path(sys.argv[2]))
