"""CPU time of `xlmr-transfer tag` on records, as a ratio to the same sentences in a plain text file.

The default model is the tests' ONNX export of one layer of width 16. It costs next to nothing, so reading and writing
weigh far more than with any real model. Each record is one sentence of Polish news and four other fields.

XLMR_TRANSFER_DATA=DIR python benchmarks/records.py [MODEL]
"""

import json
import os
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from datasets import Dataset

from xlmr_transfer.cli.main import main as command
from xlmr_transfer.corpora.published_texts import TEXTS

ROUNDS = 9
TINY_EXPORT = "tests/promises/version_1/export"


def cpu_seconds(model: str, path: Path) -> float:
    start = time.process_time()
    command(["tag", model, str(path), "-o", os.devnull])
    return time.process_time() - start


def main(folder: Path, model: str = TINY_EXPORT) -> None:
    lines = list(TEXTS["ntrex"].groups(["pl"])[0]["pl"][1])
    fields = {"date": "2019-03-01", "author": "Redakcja", "section": "news"}
    rows = Dataset.from_list([{"id": number, **fields, "text": line} for number, line in enumerate(lines)])
    paths = {kind: folder / f"news.{kind}" for kind in ("txt", "jsonl", "csv", "parquet")}
    paths["txt"].write_text("\n".join(lines), encoding="utf-8")
    rows.to_json(paths["jsonl"], force_ascii=False)
    rows.to_csv(paths["csv"])
    rows.to_parquet(paths["parquet"])
    # The formats take turns, so that a busy machine slows all alike.
    rounds = [{kind: cpu_seconds(model, path) for kind, path in paths.items()} for _ in range(ROUNDS)]
    seconds = {kind: round(median(times[kind] for times in rounds), 3) for kind in paths}
    ratios = {kind: round(median(times[kind] / times["txt"] for times in rounds), 2) for kind in list(paths)[1:]}
    print(json.dumps({"model": model, "records": len(lines), "cpu_seconds": seconds, "ratio": ratios}, indent=1))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
