"""Running a recipe: its settings become flags, and its results a table."""

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.console import console, is_main_process
from xlmr_transfer.cli.flags import Parser, add_command, add_settings, apply_settings
from xlmr_transfer.experiments.settings import RunConfig, TransferConfig

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run


def register(commands: Any) -> None:
    add_settings(add_command(commands, train), TransferConfig())


def train(arguments: argparse.Namespace) -> None:
    """Train a tagger from donor corpora, and compare each method with the control."""
    run_with_flags(TransferConfig(), arguments)


def run_recipe(config: RunConfig, argv: Sequence[str] | None = None) -> None:
    with console():
        parser = Parser(description=sys.modules["__main__"].__doc__)
        add_settings(parser, config)
        run_with_flags(config, parser.parse_args(argv))


def run_with_flags(config: RunConfig, arguments: argparse.Namespace) -> None:
    run = apply_settings(config, arguments).run()
    if is_main_process():
        print(run.results.summary())
        print(f"The {run.results.best} model is in {run.best}.")
        if arguments.demo:
            _show_samples(run)


def _show_samples(run: "Run") -> None:
    from xlmr_transfer.corpora.readers.starter import read_starter
    from xlmr_transfer.taggers.tagger import Tagger

    print("\nThe starter corpus is tiny and model-labelled: these scores show that the code runs, and no more.\n")
    languages = [part["lang"] for part in run.results.data if part["role"] == "test"]
    texts = [read_starter(lang)["test"][2 * i + j].text or "" for i, lang in enumerate(languages) for j in (0, 1)]
    for text, entities in Tagger.from_pretrained(run.best).tag_stream(texts):
        for entity in reversed(entities):
            text = f"{text[: entity['start']]}[{entity['text']}|{entity['type']}]{text[entity['end'] :]}"
        print(text)
