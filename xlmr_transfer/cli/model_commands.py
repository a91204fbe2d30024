"""The commands that score and export a finished model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, get_args

from xlmr_transfer.cli.console import print_scores
from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.model_files import megabytes
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.settings import Precision


def register(commands: Any) -> None:
    parser = with_model(add_command(commands, evaluate))
    parser.add_argument("corpus", help="A corpus, as SOURCE[:LANG][@SPLIT].")
    parser.add_argument("--json", action="store_true", help="Print JSON, with scores from 0 to 1.")
    add_settings(parser, ReadOptions())

    parser = add_command(commands, export)
    parser.add_argument("model", help="A model, as a folder or a Hub id.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="The new folder to write.")
    parser.add_argument(
        "--precision",
        choices=["float32", "int8"],
        default="int8",
        help="The number format of the weights. Default: int8.",
    )
    parser.add_argument(
        "--languages",
        nargs="+",
        default=[],
        metavar="LANG",
        help="Cut the vocabulary to these codes or FILE:LANG texts.",
    )
    parser.add_argument("--encoding", default="utf-8", help="The encoding of the files of --languages.")


def with_model(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("model", help="A model, as a folder or a Hub id.")
    parser.add_argument(
        "--precision",
        choices=get_args(Precision),
        default="auto",
        help="The number format of the model's products. By default it is a 16-bit one where the hardware has it.",
    )
    return parser


def open_tagger(arguments: Namespace) -> Any:
    from xlmr_transfer.taggers.tagger import Tagger

    return Tagger.from_pretrained(arguments.model, precision=arguments.precision)


def evaluate(arguments: Namespace) -> None:
    """Score a model on a corpus's test split, or on all of a single file."""
    from xlmr_transfer.corpora.loading import open_corpora

    options = apply_settings(ReadOptions(), arguments)
    corpora = open_corpora([arguments.corpus], options)
    from xlmr_transfer.evaluation import models
    from xlmr_transfer.hub.ancestry import read_learnt

    scores = models.evaluate(open_tagger(arguments), corpora, options.types, read_learnt(arguments.model))
    if is_main_process():
        print_scores(scores, as_json=arguments.json)


def export(arguments: Namespace) -> None:
    """Write an encoder as an ONNX model: smaller, and faster on a CPU."""
    from xlmr_transfer.corpora.names import CorpusName, expand
    from xlmr_transfer.corpora.texts import read_unlabelled

    names = [CorpusName("ntrex", str(name)) if name.is_language_code else name for name in expand(arguments.languages)]
    text = []
    for name in names:
        if not (rows := read_unlabelled(name, arguments.encoding)):
            raise UserError(f"{name} has no words to choose a vocabulary by. Check the file.")
        text += [row.tokens for row in rows]
    from xlmr_transfer.taggers import export

    if is_main_process():
        export.export(arguments.model, arguments.output, arguments.precision, text)
        print(f"{arguments.output} holds the export, in {megabytes(str(arguments.output)):,.0f} MB.")
