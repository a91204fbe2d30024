"""Our training loop and transformers' `Trainer`, each timed from a loaded model and a list of sentences to the end."""

import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers import DataCollatorForTokenClassification, Trainer, TrainingArguments

from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.loading import keep_types, open_corpora
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.devices import device, resolve_precision
from xlmr_transfer.experiments.settings.run import XLM_R
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.training.loop import train

TYPES = ["LOC", "ORG", "PER"]
LABELS = label_names(TYPES)


def polish(split: str, words: int | None) -> list[Sentence]:
    (corpus,) = open_corpora(["slavicner:pl"], ReadOptions())
    return keep_types(sample(corpus.split(split), words, seed=0), TYPES)


def trained(
    name: str, sentences: list[Sentence], epochs: int, seed: int = 0, model: str = XLM_R, **flags: Any
) -> tuple[EncoderNetwork, float]:
    """A network and the seconds that it took. A name is `ours`, `ours-unfrozen`, or as `stock-8` and `tuned-16`.

    `flags` are fields of our `TransferConfig`.
    """
    kind, _, variant = name.partition("-")
    network = EncoderNetwork.with_head(model, LABELS, seed)
    config = TransferConfig(seed=seed, **flags)
    network.precision = config.precision
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        started = time.monotonic()
        if kind == "ours":
            settings = config.training(epochs)
            train(network, sentences, replace(settings, frozen_layers=0) if variant else settings, Path(folder, "step"))
        else:
            _trainer(network, sentences, epochs, seed, folder, int(variant), tuned=kind == "tuned").train()
        return network, time.monotonic() - started


def _trainer(
    network: EncoderNetwork, sentences: list[Sentence], epochs: int, seed: int, folder: str, batch: int, *, tuned: bool
) -> Trainer:
    """As transformers' own token-classification example sets it up. Tuned is frozen embeddings and length grouping."""
    model, tokenizer = network.model, network.tokenizer
    model.get_input_embeddings().requires_grad_(not tuned)
    pieces = tokenizer([row.tokens for row in sentences], is_split_into_words=True, truncation=True)

    def example(number: int) -> dict:
        words, tags = pieces.word_ids(number), sentences[number].tags
        firsts = zip(words, [None, *words], strict=False)
        labels = [-100 if word in (None, before) else LABELS.index(tags[word]) for word, before in firsts]
        return {"input_ids": pieces["input_ids"][number], "labels": labels}

    arguments = TrainingArguments(
        folder,
        per_device_train_batch_size=batch,
        num_train_epochs=epochs,
        bf16=resolve_precision("auto") == "bfloat16",
        use_cpu=device().type == "cpu",
        train_sampling_strategy="group_by_length" if tuned else "random",
        save_strategy="no",
        seed=seed,
    )
    examples = list(map(example, range(len(sentences))))
    return Trainer(model, arguments, DataCollatorForTokenClassification(tokenizer), examples)
