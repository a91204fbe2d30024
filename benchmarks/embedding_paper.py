"""Models on the embedding paper's gold set, scored by entities and as that set's published scorer counts.

That scorer gives each subword piece its word's tag, and takes every piece for an entity of its own, O included, so its
F1 is the share of pieces that are right. The same predictions are also scored by pieces without O.

XLMR_TRANSFER_DATA=DIR python benchmarks/piece_scores.py MODEL... [--languages sl uk]
"""

import argparse
import json
from pathlib import Path

import numpy as np

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.text.spans import OUTSIDE


def scores(tagger: Tagger, sentences: list[Sentence]) -> dict[str, float]:
    words, gold = [row.tokens for row in sentences], [row.tags for row in sentences]
    found = tagger.tag_words(words)
    pieces = [len(word) for sentence in tagger.backend.split(words) for word in sentence]
    wanted, given = (np.concatenate(tags).repeat(pieces) for tags in (gold, found))
    named = (wanted != OUTSIDE).sum() + (given != OUTSIDE).sum()
    shares = {
        "entities": entity_scores(gold, found)["f1"],
        "pieces": (wanted == given).mean(),
        "pieces without O": 2 * ((wanted == given) & (wanted != OUTSIDE)).sum() / named,
    }
    return {name: round(100 * float(share), 1) for name, share in shares.items()}


def main(models: list[Path], languages: list[str]) -> None:
    corpora = open_corpora([f"wikiner-gold:{','.join(languages)}"], ReadOptions(types=["LOC", "ORG", "PER"]))
    report = {}
    for model in models:
        tagger = Tagger.from_pretrained(model)
        report["/".join(model.parts[-2:])] = {corpus.name.lang: scores(tagger, corpus.scored()) for corpus in corpora}
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--languages", nargs="+", default=["sl", "uk"])
    tune_process()
    main(**vars(parser.parse_args()))
