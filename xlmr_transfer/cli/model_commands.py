"""The commands that use a finished model."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.console import is_main_process, print_scores
from xlmr_transfer.cli.flags import add_command


def register(commands: Any) -> None:
    parser = _with_model(add_command(commands, tag))
    parser.add_argument("file", nargs="?", type=Path, help="raw text; standard input without it")
    parser.add_argument("--encoding", default="utf-8", help="of text with no byte-order mark")

    parser = _with_model(add_command(commands, evaluate))
    parser.add_argument("corpus", help="SOURCE[:LANG][@SPLIT]")
    parser.add_argument("--types", nargs="+", default=[], help="score these; by default, those that both know")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores from 0 to 1")


def _with_model(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("model", help="a folder or a Hub id")
    parser.add_argument(
        "--precision", choices=["float32", "bfloat16", "auto"], default="float32", help="auto is bfloat16 where native"
    )
    return parser


def _open_tagger(arguments: Namespace) -> Any:
    from xlmr_transfer.taggers.tagger import Tagger

    return Tagger.from_pretrained(arguments.model, precision=arguments.precision)


def tag(arguments: Namespace) -> None:
    """Find the entities in raw text: one JSON object for each line."""
    from xlmr_transfer.corpora.readers.lines import stream_lines
    from xlmr_transfer.files import json_line

    with arguments.file.open("rb") if arguments.file else nullcontext(sys.stdin.buffer) as file:
        tagger = _open_tagger(arguments)
        lines = stream_lines(file, str(arguments.file or "standard input"), arguments.encoding)
        # Someone who is typing wants each answer at once.
        tagged = ((line, tagger.tag(line)) for line in lines) if file.isatty() else tagger.tag_stream(lines)
        for text, entities in tagged:
            sys.stdout.write(json_line({"text": text, "entities": entities}))


def evaluate(arguments: Namespace) -> None:
    """Score a model on a corpus's test split."""
    from xlmr_transfer.corpora.loading import open_corpus
    from xlmr_transfer.corpora.names import CorpusName

    corpus = open_corpus(CorpusName.parse(arguments.corpus))
    corpus.notes.log(arguments.corpus)
    from xlmr_transfer.experiments import evaluation

    scores = evaluation.evaluate(_open_tagger(arguments), corpus, arguments.types)
    if is_main_process():
        print_scores(scores, as_json=arguments.json)
