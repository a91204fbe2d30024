"""Training XLM-R base on the same Polish sentences: our loop against transformers' `Trainer`, stock and tuned.

Each contender runs in a process of its own, for its peak memory, and its first step is not timed.
With --f1, ours and the stock one train for three epochs with each seed, and are scored on development data.

XLMR_TRANSFER_DATA=DIR python benchmarks/training.py [--precision float32] [--words N] [--batches N ...] [--f1 SEED ...]
"""

import argparse
import json
import logging
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import in_own_process, peak_megabytes
from transformers import (
    AutoModelForTokenClassification,
    DataCollatorForTokenClassification,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

from xlmr_transfer import Tagger, TransferConfig
from xlmr_transfer.corpora.loading import keep_types, open_corpora
from xlmr_transfer.corpora.rows import count_words, to_dataset
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.devices import device, resolve_precision
from xlmr_transfer.experiments.settings.run import XLM_R
from xlmr_transfer.hub.pretrained import load_model
from xlmr_transfer.processes import tune_process
from xlmr_transfer.scoring.entities import entity_scores
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.training.loop import train

TYPES, DEFAULTS = ["LOC", "ORG", "PER"], TransferConfig()
LABELS = label_names(TYPES)


def polish(split: str, words: int, seed: int = 0) -> list:
    (corpus,) = open_corpora(["slavicner:pl"], ReadOptions())
    return keep_types(sample(corpus.split(split), words, seed), TYPES)


def ours(sentences: list, epochs: int, precision: str, seed: int, folder: Path) -> tuple[EncoderNetwork, list[float]]:
    network, times = EncoderNetwork.with_head(XLM_R, LABELS, seed), []
    network.precision = precision
    settings = TransferConfig(seed=seed).training(epochs)
    train(network, sentences, settings, folder / "checkpoint", track=lambda _: times.append(time.monotonic()))
    return network, times


def trainer(
    sentences: list, epochs: int, precision: str, seed: int, folder: Path, batch: int, tuned: bool
) -> tuple[EncoderNetwork, list[float]]:
    """As transformers' own token-classification example sets it up. Tuned is frozen embeddings and length grouping."""
    start, times = EncoderNetwork.with_head(XLM_R, LABELS, seed), []
    config, tokenizer, head = start.model.config, start.tokenizer, start.model.classifier
    del start
    model = load_model(AutoModelForTokenClassification, XLM_R, config=config)[0]
    model.classifier = head
    model.get_input_embeddings().requires_grad_(not tuned)

    def encode(sentence) -> dict:
        pieces = tokenizer(sentence.tokens, is_split_into_words=True, truncation=True)
        words, tags = pieces.word_ids(), sentence.tags
        firsts = zip(words, [None, *words], strict=False)
        return {**pieces, "labels": [-100 if w in (None, before) else LABELS.index(tags[w]) for w, before in firsts]}

    class Clock(TrainerCallback):
        def on_step_end(self, *_, **__) -> None:
            times.append(time.monotonic())

    arguments = TrainingArguments(
        folder,
        per_device_train_batch_size=batch,
        num_train_epochs=epochs,
        bf16=precision == "bfloat16",
        use_cpu=device().type == "cpu",
        train_sampling_strategy="group_by_length" if tuned else "random",
        save_strategy="no",
        seed=seed,
    )
    collator = DataCollatorForTokenClassification(tokenizer)
    Trainer(model, arguments, collator, list(map(encode, sentences)), callbacks=[Clock()]).train()
    return EncoderNetwork(model, tokenizer), times


def measure(name: str, words: int, precision: str, seed: int | None) -> dict:
    """A name is `ours`, or a kind and a batch size, as in `stock-8`. With a seed, the model is scored."""
    logging.disable(logging.WARNING)
    sys.stdout = sys.stderr
    sentences, epochs = polish("train", words), 1 if seed is None else 3
    kind, _, batch = name.partition("-")
    with TemporaryDirectory() as folder:
        shared = sentences, epochs, precision, seed or 0, Path(folder)
        network, times = trainer(*shared, int(batch), kind == "tuned") if batch else ours(*shared)
    words_a_step = epochs * count_words(sentences) / len(times)
    measured = {"words_per_second": round(words_a_step * (len(times) - 1) / (times[-1] - times[0]))}
    if seed is None:
        measured["peak_mb"] = peak_megabytes()
    else:
        development, network.precision = polish("validation", 8000), precision
        tags = Tagger(network).tag_corpus(to_dataset(development))
        measured["f1"] = round(100 * entity_scores([row.tags for row in development], tags)["f1"], 1)
    return measured


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--words", type=int, default=12_000)
    parser.add_argument("--batches", type=int, nargs="+", default=[8, 16])
    parser.add_argument("--f1", type=int, nargs="+", metavar="SEED")
    arguments = parser.parse_args()
    precision, words = resolve_precision(arguments.precision), arguments.words
    report = {"precision": precision, "words": words}
    stock, tuned = ([f"{kind}-{batch}" for batch in arguments.batches] for kind in ("stock", "tuned"))
    if arguments.f1:
        for name in ["ours", *stock]:
            report[name] = [in_own_process(measure, name, words, precision, seed) for seed in arguments.f1]
    else:
        report |= {name: in_own_process(measure, name, words, precision, None) for name in ["ours", *stock, *tuned]}
        for kind, names in (("stock", stock), ("tuned", tuned)):
            peer = max((report[name] for name in names), key=lambda measured: measured["words_per_second"])
            report[f"ratio_to_{kind}"] = {name: round(report["ours"][name] / peer[name], 2) for name in peer}
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main()
