"""What labelling is worth: Slovene F1 from the Polish model, after `joint` training on 0 to 1,000 Slovene sentences.

The peer is that model with none. It is the quick surgery study's, so a finished study saves its training.

XLMR_TRANSFER_DATA=DIR python benchmarks/labelling.py
"""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.evaluation.tables import score_tables
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.comparison.run_folder import open_stages
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import joint
from xlmr_transfer.experiments.methods.shared.bench import Bench

LANG, SIZES = "sl", (0, 10, 100, 1000)


def main() -> None:
    study = runpy.run_path(str(Path(__file__).parents[1] / "recipes" / "surgery_study.py"))["settings"]
    config = study.quick().from_donor(CorpusName("slavicner", "pl"))
    config = replace(
        config, recipients=[f"slavicner:{LANG}"], recipient_words=None, methods=["joint"], lexicons=[], unlabelled=[]
    )
    data = TransferData(config)
    (recipient,), parts = data.recipients, [part for part in data.tests if part.lang == LANG]
    drawn = [recipient.labelled[index] for index in np.random.default_rng(0).permutation(len(recipient.labelled))]
    spans = {}
    with open_stages(config) as stages:
        for size in SIZES:
            data.taught = [replace(recipient, labelled=drawn[:size])] if size else []
            model = joint.plan(Bench(data, stages), "joint")
            spans[str(size)] = predict(model, parts, f"{size} sentences")
    tables = score_tables(parts, spans, data.learnt_types)
    shown = {
        corpus: {
            size: {name: row[name] for name in ("f1", "difference") if name in row} for size, row in table[LANG].items()
        }
        for corpus, table in tables.items()
    }
    print(json.dumps(shown, indent=1))


if __name__ == "__main__":
    main()
