"""Time of `score` and `evaluate` on some words and on ten times as many: it should grow at most twelvefold.

python benchmarks/scoring.py
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from measuring import in_own_process, peak_megabytes

from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.evaluation.prediction_files import score_entities

REPEATS = 3


def write_corpus(path: Path, words: int, sentence_words: int) -> str:
    """The starter corpus's words and tags, over and over, with a break after so many."""
    rows = [
        f"{word}\t{tag}\n"
        for row in read_starter("pl")["train"]
        for word, tag in zip(row.tokens, row.tags, strict=True)
    ]
    lines, since_break = [], 0
    for line in islice(cycle(rows), words):
        if since_break >= sentence_words and "\tI-" not in line:
            lines.append("\n")
            since_break = 0
        lines.append(line)
        since_break += 1
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def fastest(work: Callable[[], object]) -> dict:
    """Reading included, imports not."""
    memory, runs = peak_megabytes(), []
    for _ in range(REPEATS):
        started = time.process_time()
        work()
        runs.append(time.process_time() - started)
    return {"seconds": round(min(runs), 2), "mb": peak_megabytes() - memory}


def score(folder: Path, words: int, predicted_sentence_words: int) -> dict:
    gold = write_corpus(folder / "gold.conll", words, 20)
    predicted = write_corpus(folder / "predicted.conll", words, predicted_sentence_words)
    return fastest(partial(score_entities, gold, predicted, ReadOptions()))


def evaluate(folder: Path, words: int, sentence_words: int | None) -> dict:
    from xlmr_transfer import Tagger
    from xlmr_transfer.evaluation import models

    tagger = Tagger.from_pretrained(folder / "model", precision="float32")
    gold = write_corpus(folder / "gold.conll", words, sentence_words or words)
    return fastest(lambda: models.evaluate(tagger, open_corpora([gold], ReadOptions())))


def save_tiny_tagger(folder: Path) -> None:
    """With so small a network, our own code takes the time. Its head is random, so it finds very many entities."""
    sys.path.append(str(Path(__file__).parents[1]))
    from transformers import AutoModelForTokenClassification

    from tests.tiny import save_tiny_encoder
    from xlmr_transfer.text.spans import label_names

    labels = dict(enumerate(label_names(["LOC", "ORG", "PER"])))
    AutoModelForTokenClassification.from_pretrained(save_tiny_encoder(folder), id2label=labels).save_pretrained(folder)


def main(folder: Path) -> None:
    in_own_process(save_tiny_tagger, folder / "model")
    cases = {
        "score, the same sentences": (score, 40_000, 20),
        "score, other sentence breaks": (score, 40_000, 33),
        "evaluate, short sentences": (evaluate, 20_000, 20),
        "evaluate, one sentence": (evaluate, 20_000, None),
    }
    measured = {}
    for name, (command, words, shape) in cases.items():
        small, large = ({"words": n} | in_own_process(command, folder, n, shape) for n in (words, 10 * words))
        measured[name] = {"x1": small, "x10": large, "ratio": round(large["seconds"] / small["seconds"], 1)}
    print(json.dumps(measured, indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
