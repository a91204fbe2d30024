"""Running a recipe: its settings become flags, and its results a table."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.console import console, is_main_process, show
from xlmr_transfer.cli.flags import Parser, add_command, add_settings, apply_settings
from xlmr_transfer.experiments.projection_settings import ProjectionConfig, ProjectionStudyConfig
from xlmr_transfer.experiments.settings import RunConfig, TransferConfig
from xlmr_transfer.experiments.surgery_study import SurgeryStudyConfig, surgery_study

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run


def register(commands: Any) -> None:
    add_settings(add_command(commands, train), TransferConfig())
    add_settings(add_command(commands, project), ProjectionConfig())


def train(arguments: argparse.Namespace) -> None:
    """Train a tagger from donor corpora, and compare each method with the control."""
    run_with_flags(TransferConfig(), arguments)


def project(arguments: argparse.Namespace) -> None:
    """Project labels through parallel text into a corpus, and with --methods train taggers on it."""
    run_with_flags(ProjectionConfig(), arguments)


def run_recipe(config: RunConfig, argv: Sequence[str] | None = None) -> None:
    with console():
        parser = Parser(description=sys.modules["__main__"].__doc__)
        add_settings(parser, config)
        run_with_flags(config, parser.parse_args(argv))


def run_with_flags(config: RunConfig, arguments: argparse.Namespace) -> None:
    config = apply_settings(config, arguments)
    if isinstance(config, ProjectionStudyConfig):
        _study(config)
    elif isinstance(config, SurgeryStudyConfig):
        from xlmr_transfer.report.surgery import study_tables

        show(study_tables(surgery_study(config)))
    elif isinstance(config, ProjectionConfig) and not config.methods:
        from xlmr_transfer.experiments import projection

        show(f"The projected corpus is in {projection.project(config)}.")
    else:
        run = config.run()
        show(f"{run.results.summary()}\nThe {run.results.best} model is in {run.best}, and the report in {run.report}.")
        if arguments.demo and is_main_process():
            _show_samples(run)


def _study(config: ProjectionStudyConfig) -> None:
    from xlmr_transfer.experiments.projection_study import projection_study
    from xlmr_transfer.report.projection import table_2
    from xlmr_transfer.scoring.results import markdown

    show(
        f"{markdown(table_2(projection_study(config)))}\n\nThe figures are in {Path(config.output_dir, 'report.html')}."
    )


def _show_samples(run: "Run") -> None:
    from xlmr_transfer.corpora.readers.starter import read_starter
    from xlmr_transfer.taggers.tagger import Tagger

    print("\nThe starter corpus is tiny and model-labelled: these scores show that the code runs, and no more.\n")
    languages = [part["lang"] for part in run.results.data if part["role"] == "test"]
    texts = [read_starter(lang)["test"][2 * i + j].text or "" for i, lang in enumerate(languages) for j in (0, 1)]
    tagger = Tagger.from_pretrained(run.folder / (run.results.settings["arm"] or "best"))
    for text, entities in tagger.tag_stream(texts):
        for entity in reversed(entities):
            text = f"{text[: entity['start']]}[{entity['text']}|{entity['type']}]{text[entity['end'] :]}"
        print(text)
