"""Gold labels projected through word links, and scored against the target's own gold labels on `europarl-ner`.

The peer is the paper's plain vote, with no span repair. Italian is for development and German is the test.

XLMR_TRANSFER_DATA=DIR python benchmarks/projection.py [TARGET]
"""

import json
import sys

import numpy as np
import pyarrow as pa

from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.projection.aligners.choice import make_aligner
from xlmr_transfer.projection.aligners.links import Link
from xlmr_transfer.projection.sentences import project_sentence
from xlmr_transfer.projection.voting import Witness
from xlmr_transfer.scoring.entities import entity_scores

TYPES = ["LOC", "ORG", "PER"]


def gold_witness(sentence: Sentence, links: list[Link]) -> Witness:
    classes, entities = np.zeros(len(sentence.tokens), int), [-1] * len(sentence.tokens)
    for number, (start, end, type_, _) in enumerate(sentence.spans):
        classes[start:end], entities[start:end] = 1 + TYPES.index(type_), [number] * (end - start)
    return Witness(np.eye(1 + len(TYPES))[classes], entities, links, sentence.tokens)


def witnesses_of(target: str) -> tuple[list[Sentence], dict[str, list[Witness]]]:
    corpora = open_corpora(["europarl-ner:en,es,it,de"], ReadOptions(map_types=["per-loc-org"]))
    gold = {corpus.name.lang: corpus.scored() for corpus in corpora}
    words = {lang: pa.chunked_array([[row.tokens for row in rows]]) for lang, rows in gold.items()}
    aligner = make_aligner("neural")
    sources = [lang for lang in gold if lang != target]
    links = {lang: aligner.align(words[lang], words[target]) for lang in sources}
    return gold[target], {lang: list(map(gold_witness, gold[lang], links[lang])) for lang in sources}


def measure(gold: list[Sentence], witnesses: dict[str, list[Witness]]) -> dict[str, dict[str, float]]:
    def f1(sources: list[str], repair: bool) -> float:
        rows = zip(gold, *(witnesses[lang] for lang in sources), strict=True)
        projected = [project_sentence(row.tokens, heard, TYPES, repair=repair).tags for row, *heard in rows]
        return round(100 * entity_scores([row.tags for row in gold], projected)["f1"], 2)

    choices = [["en"], list(witnesses)]
    return {"+".join(sources): {"f1": f1(sources, True), "f1_plain_vote": f1(sources, False)} for sources in choices}


if __name__ == "__main__":
    target = sys.argv[1] if len(sys.argv) > 1 else "de"
    gold, witnesses = witnesses_of(target)
    print(json.dumps({"target": target, "sentences": len(gold), "sources": measure(gold, witnesses)}, indent=1))
