"""The commands that use a finished model."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.console import is_main_process, print_scores
from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError


def register(commands: Any) -> None:
    parser = _with_model(add_command(commands, tag))
    parser.add_argument("file", nargs="?", type=Path, help="raw text; standard input without it")
    parser.add_argument("-o", "--output", type=Path, help="standard output without it")
    parser.add_argument(
        "--format",
        choices=["jsonl", "html", "bsnlp"],
        default="jsonl",
        help="html: a page with highlights; bsnlp: the shared task's files",
    )
    parser.add_argument("--encoding", default="utf-8", help="of text with no byte-order mark")

    parser = _with_model(add_command(commands, evaluate))
    parser.add_argument("corpus", help="SOURCE[:LANG][@SPLIT]")
    parser.add_argument("--types", nargs="+", default=[], help="score these; by default, those that both know")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    add_settings(parser, ReadOptions())

    parser = add_command(commands, export)
    parser.add_argument("model", help="a folder or a Hub id")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--precision", choices=["float32", "int8"], default="int8", help="(default: int8)")
    parser.add_argument(
        "--languages", nargs="+", default=[], metavar="LANG", help="cut the vocabulary to these: codes, or FILE:LANG"
    )
    parser.add_argument("--encoding", default="utf-8", help="of those files")


def _with_model(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("model", help="a folder or a Hub id")
    parser.add_argument(
        "--precision", choices=["float32", "bfloat16", "auto"], default="float32", help="auto is bfloat16 where native"
    )
    return parser


def _open_tagger(arguments: Namespace) -> Any:
    from xlmr_transfer.runtime import keep_freed_memory
    from xlmr_transfer.taggers.tagger import Tagger

    keep_freed_memory()
    return Tagger.from_pretrained(arguments.model, precision=arguments.precision)


def tag(arguments: Namespace) -> None:
    """Find the entities in raw text: one JSON object for each line."""
    from xlmr_transfer.corpora.readers.lines import stream_lines
    from xlmr_transfer.files import json_line
    from xlmr_transfer.report.pages import tagged_page

    if arguments.output and arguments.file and arguments.output.resolve() == arguments.file.resolve():
        raise UserError(f"{arguments.output} is also the input, and would be lost. Give -o another name.")
    if arguments.file is None and int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise UserError("several processes cannot share standard input. Name a file.")
    if arguments.format == "bsnlp":
        _tag_bsnlp(arguments)
        return
    with arguments.file.open("rb") if arguments.file else nullcontext(sys.stdin.buffer) as file:
        tagger = _open_tagger(arguments)
        lines = stream_lines(file, str(arguments.file or "standard input"), arguments.encoding)
        # Someone who is typing wants each answer at once.
        tagged = (
            ((line, tagger.tag(line)) for line in lines) if file.isatty() else tagger.tag_stream(lines, shared=True)
        )
        if arguments.format == "html":
            _write(arguments.output, tagged_page(tagged, tagger.types))
        else:
            _write(arguments.output, (json_line({"text": text, "entities": found}) for text, found in tagged))


def _write(path: Path | None, parts: Iterable[str]) -> None:
    """Every process goes through `parts`, and the main one writes them."""
    from xlmr_transfer.files import output_file

    with output_file(path if is_main_process() else Path(os.devnull)) as output:
        for part in parts:
            output.write(part.encode())
            output.flush()


def _tag_bsnlp(arguments: Namespace) -> None:
    from xlmr_transfer.corpora.readers.bsnlp import Mention, format_listing, read_raw
    from xlmr_transfer.corpora.readers.lines import visible_files

    source, output = arguments.file, arguments.output
    if source is None or (source.is_dir() and output is None):
        raise UserError("--format bsnlp takes one raw document, or a folder of them and another folder after -o.")
    targets = {source: output}
    if source.is_dir():
        targets = {file: output / f"{file.relative_to(source)}.out" for file in visible_files(source)}
    documents = [read_raw(file, arguments.encoding) for file in targets]
    tagged = _open_tagger(arguments).tag_stream((text for _, text in documents), shared=True)
    for target, (doc_id, _), (_, entities) in zip(targets.values(), documents, tagged, strict=True):
        _write(target, [format_listing(doc_id, [Mention(item["text"], item["type"]) for item in entities])])


def evaluate(arguments: Namespace) -> None:
    """Score a model on a corpus's test split, or on all of a single file."""
    from xlmr_transfer.corpora.loading import open_corpora

    corpora = open_corpora([arguments.corpus], apply_settings(ReadOptions(), arguments))
    from xlmr_transfer.experiments import evaluation

    scores = evaluation.evaluate(_open_tagger(arguments), corpora, arguments.types)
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
        megabytes = sum(path.stat().st_size for path in arguments.output.iterdir()) / 1e6
        print(f"{arguments.output} holds the export, in {megabytes:,.0f} MB.")
