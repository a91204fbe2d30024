"""Tagging raw text, as a stream."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.flags import add_command
from xlmr_transfer.cli.model_commands import open_tagger, with_model
from xlmr_transfer.errors import UserError
from xlmr_transfer.processes import is_main_process, process_count

_CHARACTERS_AT_ONCE = 1 << 16


def register(commands: Any) -> None:
    parser = with_model(add_command(commands, tag))
    parser.add_argument("file", nargs="?", type=Path, help="A file of raw text. Default: standard input.")
    parser.add_argument("-o", "--output", type=Path, help="The file to write. Default: standard output.")
    formats = "Write JSON Lines, a page with highlights, or the files of the BSNLP shared task."
    parser.add_argument("--format", choices=["jsonl", "html", "bsnlp"], default="jsonl", help=formats)
    parser.add_argument("--encoding", default="utf-8", help="The encoding of text that has no byte-order mark.")


def tag(arguments: Namespace) -> None:
    """Find the entities in raw text: one JSON object for each line."""
    from xlmr_transfer.corpora.readers.lines import stream_lines
    from xlmr_transfer.report.pages import tagged_page

    if arguments.output and arguments.file and arguments.output.resolve() == arguments.file.resolve():
        raise UserError(f"{arguments.output} is also the input, and would be lost. Give -o another name.")
    if arguments.file is None and process_count() > 1:
        raise UserError("several processes cannot share standard input. Name a file.")
    if arguments.format == "bsnlp":
        _tag_bsnlp(arguments)
        return
    with arguments.file.open("rb") if arguments.file else nullcontext(sys.stdin.buffer) as file:
        tagger = open_tagger(arguments)
        lines = stream_lines(file, str(arguments.file or "standard input"), arguments.encoding)
        # Someone who is typing wants each answer at once.
        tagged = (
            ((line, tagger.tag(line)) for line in lines) if file.isatty() else tagger.tag_lazily(lines, shared=True)
        )
        if arguments.format == "html":
            _write(arguments.output, tagged_page(tagged, tagger.types))
        else:
            _write(arguments.output, _json_lines(tagged))


def _json_lines(tagged: Iterable[tuple[str, Iterable[object]]]) -> Iterator[str]:
    """In parts, so that a very long line is not copied and its entities do not pile up."""
    from xlmr_transfer.files import json_text

    for text, entities in tagged:
        yield '{"text": "'
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            yield json_text(text[start : start + _CHARACTERS_AT_ONCE])[1:-1]
        yield '", "entities": ['
        for number, entity in enumerate(entities):
            yield (", " if number else "") + json_text(entity)
        yield "]}\n"


def _write(path: Path | None, parts: Iterable[str]) -> None:
    """Every process goes through `parts`, and the main one writes them."""
    from xlmr_transfer.files import output_file

    with output_file(path if is_main_process() else Path(os.devnull)) as output:
        for part in parts:
            output.write(part.encode())
            if part.endswith("\n"):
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
    tagged = open_tagger(arguments).tag_stream((text for _, text in documents), shared=True)
    for target, (doc_id, _), (_, entities) in zip(targets.values(), documents, tagged, strict=True):
        _write(target, [format_listing(doc_id, [Mention(item["text"], item["type"]) for item in entities])])
