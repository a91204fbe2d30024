"""Polish to Slovene and Ukrainian as the embedding paper trains: all the words, all the weights, its epochs.

M2 runs in the default static space, and in fastText vectors that are trained here and aligned by Procrustes.

The same predictions on the paper's gold set are also scored as that set's published scorer counts. It gives each
piece its word's tag and takes every piece for an entity, O included, so its F1 is the share of pieces that are right.

XLMR_TRANSFER_DATA=DIR python benchmarks/embedding_paper.py RUN_FOLDER > results/embedding_paper.json
"""

import json
import sys
from dataclasses import replace

import numpy as np

from xlmr_transfer import SurgeryStudyConfig
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.comparison.run_folder import open_stages
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.runs.surgery_study import surgery_study
from xlmr_transfer.experiments.runs.transfer import settle
from xlmr_transfer.hub.pretrained import load_tokenizer
from xlmr_transfer.processes import tune_process
from xlmr_transfer.text.spans import OUTSIDE, Span, to_tags

SETTINGS = SurgeryStudyConfig(
    donors=["slavicner:pl"],
    recipients=["slavicner:sl,uk"],
    unlabelled=["ntrex", "bible-nt", "wikineural:pl@all", "lang-uk:uk@all", "ssj500k:sl@all"],
    lexicons=["panslav"],
    methods=["baseline", "cognates", "wechsel-k5"],
    types=["PER", "LOC", "ORG"],
    donor_epochs=3,
    recipient_epochs=1,
    recipient_rate_share=1.0,
    train_embeddings=True,
    batch_pieces=1024,
    development=["slavicner:sl,uk"],
    development_words=4_000,
    tests=["wikiner-gold:sl,uk", "slavicner:sl,uk"],
    test_words=10_000,
)


def by_pieces(splitter: PieceSplitter, sentences: list[Sentence], found: list[list[Span]]) -> dict[str, float]:
    words = [row.tokens for row in sentences]
    pieces = [len(word) for sentence in splitter.split(words) for word in sentence]
    sides = [row.tags for row in sentences], list(map(to_tags, found, map(len, words)))
    wanted, given = (np.concatenate(tags).repeat(pieces) for tags in sides)
    right, named = wanted == given, (wanted != OUTSIDE).sum() + (given != OUTSIDE).sum()
    return {"all": round(right.mean(), 5), "without O": round(2 * right[wanted != OUTSIDE].sum() / named, 5)}


def measure(config: SurgeryStudyConfig) -> dict:
    results, (data, methods) = surgery_study(config)["pl"], settle(config)
    splitter = PieceSplitter.of(load_tokenizer(data.config.model))
    gold, pieces = [part for part in data.tests if "wikiner-gold" in part.corpus], {}
    with open_stages(config) as stages:
        bench = Bench(data, stages)
        for arm, method in methods.items():
            pairs = zip(gold, predict(method.plan(bench, arm), gold, arm), strict=True)
            pieces[arm] = {part.lang: by_pieces(splitter, part.sentences, found) for part, found in pairs}
    return {"data": results.data, "stages": results.stages, "tests": results.tests, "pieces": pieces}


if __name__ == "__main__":
    tune_process()
    default = replace(SETTINGS, output_dir=sys.argv[1])
    spaces = {"default": default, "fasttext": replace(default, vectors="fasttext", methods=["wechsel-k5"])}
    print(json.dumps({name: measure(config) for name, config in spaces.items()}, indent=1))
