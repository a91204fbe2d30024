"""Training and tagging on one CUDA card, beside transformers' `Trainer` and `pipeline`, all in 16 bits.

It trains for three epochs on a small and a large part of Polish SlavicNER, and tags with the last model that ours made.

XLMR_TRANSFER_DATA=DIR python benchmarks/gpu.py [MODEL] > results/gpu.json
"""

import gc
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from trainers import polish, trained
from transformers import pipeline

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.experiments.settings.run import XLM_R
from xlmr_transfer.processes import tune_process

EPOCHS = 3
# The peers have a usual batch, and on the large corpus also one that makes fewer updates than ours.
TRAINING = {12_000: ["stock-16", "tuned-16", "ours"], 200_000: ["stock-32", "tuned-32", "tuned-64", "ours"]}


def training(name: str, words: int, model: str, keep: Path) -> dict[str, int]:
    sentences = polish("train", words)
    trained(name, sentences[:50], 1, model=model)  # loads the kernels
    gc.collect()
    torch.cuda.reset_peak_memory_stats()
    network, seconds = trained(name, sentences, EPOCHS, model=model)
    if name == "ours":
        network.save(keep)
    speed = EPOCHS * count_words(sentences) / seconds
    return {"words_per_second": round(speed), "peak_mb": torch.cuda.max_memory_allocated() // 2**20}


def seconds(tag: Callable[[list[str]], list], texts: list[str]) -> float:
    started = time.monotonic()
    tag(texts)
    return round(time.monotonic() - started, 4)


def tagging(model: Path) -> dict[str, dict[str, float]]:
    dtype = resolve_precision("auto")
    stock = pipeline("token-classification", str(model), aggregation_strategy="simple", stride=32, dtype=dtype)
    taggers = {f"pipeline-{batch}": partial(stock, batch_size=batch) for batch in (32, 256)}
    taggers["ours"] = Tagger.from_pretrained(model).tag
    # Each case has text of its own, since our tagger remembers the words that it has split.
    rows = polish("test", 150_000)
    cases = {"warm-up": rows[:300], "sentence": rows[300:301], "small": rows[301:450], "large": rows[450:]}
    report = {"words": {case: count_words(own) for case, own in cases.items()}}
    for name, tag in taggers.items():
        report[name] = {case: seconds(tag, [row.text for row in own]) for case, own in cases.items()}
    return report


def main(model: str = XLM_R) -> None:
    report = {"device": torch.cuda.get_device_name(), "precision": resolve_precision("auto")}
    report |= {package: version(package) for package in ("torch", "transformers")}
    with TemporaryDirectory() as folder:
        report["training"] = {
            words: {name: training(name, words, model, Path(folder)) for name in names}
            for words, names in TRAINING.items()
        }
        report["tagging"] = tagging(Path(folder))
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main(*sys.argv[1:])
