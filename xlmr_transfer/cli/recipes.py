"""Running a recipe: its settings become flags, and its results a table."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.console import console, show
from xlmr_transfer.cli.flags import Parser, add_command, add_settings, apply_settings
from xlmr_transfer.experiments.methods.table import offered
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.experiments.settings.projection import ProjectionConfig, ProjectionStudyConfig
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.experiments.settings.transfer import SurgeryStudyConfig, TransferConfig
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.scoring.results import markdown

if TYPE_CHECKING:
    from xlmr_transfer.experiments.comparison.run import Run

# Imported when it is called, so that `--help` stays quick.
_RUNS = {
    TransferConfig: "transfer:transfer",
    ProjectionConfig: "projection:train_on_projection",
    BiLstmBaselineConfig: "bilstm_baseline:bilstm_baseline",
    SurgeryStudyConfig: "surgery_study:surgery_study",
    ProjectionStudyConfig: "projection_study:projection_study",
    DistilConfig: "distillation:distil",
}


def register(commands: Any) -> None:
    _add_run_flags(add_command(commands, train), TransferConfig())
    _add_run_flags(add_command(commands, project), ProjectionConfig())
    parser, helps = add_command(commands, distil), DistilConfig.help()
    parser.add_argument("model", help=helps["model"])
    parser.add_argument("-o", "--output", "--output-dir", dest="output_dir", required=True, help=helps["output_dir"])
    add_settings(parser, DistilConfig(), but=("model", "output_dir"))


def _add_run_flags(parser: argparse.ArgumentParser, config: RunConfig) -> None:
    add_settings(parser, config)
    for method in offered(config):
        parser.add_argument_group(f"method {method.name}", method.sentence)


def train(arguments: argparse.Namespace) -> None:
    """Train a tagger from donor corpora, or go on from a finished one, and report which step helped."""
    run_with_flags(TransferConfig(), arguments)


def project(arguments: argparse.Namespace) -> None:
    """Project labels through parallel text into a corpus, and with --methods train taggers on it."""
    run_with_flags(ProjectionConfig(), arguments)


def distil(arguments: argparse.Namespace) -> None:
    """Teach a small, fast tagger from any other on plain text. It needs no torch to run."""
    run_with_flags(DistilConfig(), arguments)


def run_recipe(config: RunConfig, argv: Sequence[str] | None = None) -> None:
    """Do the run of these settings as a program: every field is a flag, and the results are printed.

    Args:
        config: The settings, such as a `TransferConfig`.
        argv: The flags. By default they are the process's.

    Example:
        >>> run_recipe(TransferConfig(donors=["slavicner:pl"], recipients=["be"]), ["--quick"])
    """
    with console():
        parser = Parser(description=sys.modules["__main__"].__doc__)
        _add_run_flags(parser, config)
        run_with_flags(config, parser.parse_args(argv))


def run_with_flags(config: RunConfig, arguments: argparse.Namespace) -> None:
    config = apply_settings(config, arguments)
    if type(config) is ProjectionConfig and not config.methods:
        return show(f"The projected corpus is in {resolve_name('xlmr_transfer:project')(config)}.")
    kind = next(kind for kind in type(config).__mro__ if kind in _RUNS)
    run = resolve_name(f"xlmr_transfer.experiments.runs.{_RUNS[kind]}")(config)
    if kind is DistilConfig:
        return show(f"{run.summary()}\n\nThe student is in {config.output_dir}.")
    from xlmr_transfer.report import projection, surgery

    if kind is ProjectionStudyConfig:
        page = Path(config.output_dir, "report.html")
        return show(f"{markdown(projection.table_2(run))}\n\nThe figures are in {page}.")
    if kind is SurgeryStudyConfig:
        return show(surgery.study_tables(run))
    show(f"{run.results.summary()}\n\nThe {run.results.best} model is in {run.best}, and the report in {run.report}.")
    return _show_samples(run) if arguments.demo and is_main_process() else None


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
