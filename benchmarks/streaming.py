"""Peak memory of `xlmr-transfer tag` on 1 MB and 10 MB of news, and on one line with no stop in it.

The model is XLM-R's tokenizer over one narrow random layer, so that the text's share of memory shows. It also times
`xlmr-transfer --help` against a Python that does nothing.

XLMR_TRANSFER_DATA=DIR python benchmarks/streaming.py
"""

import json
import os
import subprocess
import sys
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from measuring import in_own_process, peak_megabytes

from xlmr_transfer.cli.main import main as command
from xlmr_transfer.corpora.published_texts import TEXTS
from xlmr_transfer.experiments.settings.run import XLM_R


def save_narrow_model(folder: Path) -> None:
    from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

    name, labels = XLM_R, {0: "O", 1: "B-PER", 2: "I-PER"}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = AutoModelForTokenClassification.from_config(AutoConfig.from_pretrained(name, id2label=labels, **sizes))
    model.classifier.bias.data[0] = 0.15  # so that about one word in ten is an entity
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)


def tagging_peak(model: Path, text: Path) -> int:
    command(["tag", str(model), str(text), "-o", os.devnull])
    return peak_megabytes()


def seconds(*arguments: str) -> float:
    runs = timeit.repeat(
        lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True), number=1
    )
    return round(min(runs), 3)


def main(folder: Path) -> None:
    save_narrow_model(folder)
    news = "".join(f"{line}\n" for line in TEXTS["ntrex"].groups(["pl"])[0]["pl"][1])
    peaks = {}
    for shape, text in {"lines": news, "one line": regex.sub(r"[.!?…\n]", " ", news)}.items():
        for megabytes in (1, 10):
            (path := folder / "text.txt").write_text((text * 50)[: megabytes * 10**6], encoding="utf-8")
            peaks[f"{megabytes} MB, {shape}"] = in_own_process(tagging_peak, folder, path)
    ratios = {shape: round(peaks[f"10 MB, {shape}"] / peaks[f"1 MB, {shape}"], 2) for shape in ("lines", "one line")}
    start = {"--help": seconds("-m", "xlmr_transfer", "--help"), "empty Python": seconds("-c", "")}
    print(json.dumps({"peak_mb": peaks, "ratio": ratios, "seconds": start}, indent=1))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
