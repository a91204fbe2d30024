"""Tagging the same raw sentences with a trained model: ours and its export against transformers' `pipeline`.

The export is int8, cut to the seven Slavic languages. Its F1 is on the development data of the recipes.

XLMR_TRANSFER_DATA=DIR python benchmarks/tagging.py MODEL
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from transformers import pipeline

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.loading import keep_types, open_corpora
from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.rows import count_words, to_dataset
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.texts import read_unlabelled
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.taggers.export import export

TIMED_WORDS, SCORED_WORDS = 4000, 3000  # in all; of each corpus


def megabytes(folder: Path) -> int:
    return round(sum(path.stat().st_size for path in folder.iterdir()) / 1e6)


def main(model: str, exported: Path) -> None:
    corpora = open_corpora(["slavicner:bg,cs,ru,sl,uk", "uner:ru"], ReadOptions())
    scored = [row for corpus in corpora for row in sample(corpus.scored("validation"), SCORED_WORDS, seed=0)]
    timed = sample([row for row in scored if row.text], TIMED_WORDS, seed=0)
    texts = [row.text for row in timed]

    def speed(tag: Callable[[list[str]], object]) -> int:
        tag(texts[:8])
        started = time.monotonic()
        tag(texts)
        return round(count_words(timed) / (time.monotonic() - started))

    stock = pipeline("token-classification", model, aggregation_strategy="simple", dtype="float32")
    speeds = {f"pipeline-{n}": speed(lambda texts, n=n: stock(texts, batch_size=n)) for n in (1, 4, 16)}
    peer = max(speeds.values())
    names = expand(["ntrex:bg,cs,pl,ru,sl,uk,be"])
    export(model, exported, "int8", [row.tokens for name in names for row in read_unlabelled(name, "utf-8")])
    taggers = {name: Tagger.from_pretrained(model, precision=name) for name in ("float32", "bfloat16")}
    taggers["int8"] = Tagger.from_pretrained(exported)
    speeds |= {name: speed(lambda texts, t=tagger: list(t.tag_stream(texts))) for name, tagger in taggers.items()}
    gold = [row.tags for row in keep_types(scored, taggers["int8"].types)]
    f1 = {name: entity_scores(gold, taggers[name].tag_corpus(to_dataset(scored)))["f1"] for name in ("float32", "int8")}
    report = {
        "words_per_second": speeds,
        "ratio_to_pipeline": {name: round(speeds[name] / peer, 2) for name in taggers},
        "f1": {name: round(100 * score, 2) for name, score in f1.items()},
        "megabytes": {"checkpoint": megabytes(Path(model)), "int8": megabytes(exported)},
    }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
