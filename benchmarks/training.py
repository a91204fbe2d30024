"""Words a second and peak memory in one epoch of XLM-R base on Polish: ours beside transformers' `Trainer`.

XLMR_TRANSFER_DATA=DIR python benchmarks/training.py > results/training.json
"""

import json

import torch
from measuring import in_own_process, peak_megabytes
from trainers import polish, trained

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.processes import tune_process

WORDS, CONTENDERS = 12_000, ["ours", "ours-unfrozen", "stock-8", "stock-16", "tuned-8", "tuned-16"]


def measure(name: str) -> dict[str, int]:
    tune_process()
    sentences = polish("train", WORDS)
    _, seconds = trained(name, sentences, epochs=1)
    return {"words_per_second": round(count_words(sentences) / seconds), "peak_mb": peak_megabytes()}


if __name__ == "__main__":
    report = {"precision": resolve_precision("auto"), "threads": torch.get_num_threads(), "words": WORDS}
    print(json.dumps(report | {"training": {name: in_own_process(measure, name) for name in CONTENDERS}}, indent=1))
