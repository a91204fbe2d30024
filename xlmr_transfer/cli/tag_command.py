"""Tagging raw text, documents and records, as a stream."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.flags import add_command
from xlmr_transfer.cli.model_commands import open_tagger, with_model
from xlmr_transfer.errors import UserError
from xlmr_transfer.processes import is_main_process, process_count, progress

if TYPE_CHECKING:
    from xlmr_transfer.corpora.inputs import Inputs
    from xlmr_transfer.corpora.notes import Notes
    from xlmr_transfer.corpora.writers import LabelledText
    from xlmr_transfer.taggers.tagger import Tagger

FORMATS = ["jsonl", "conll", "doccano", "label-studio", "html"]


def register(commands: Any) -> None:
    parser = with_inputs(with_model(add_command(commands, tag)))
    formats = "Write JSON Lines, CoNLL, an annotation tool's tasks, a page, or the files of the BSNLP shared task."
    parser.add_argument("--format", choices=[*FORMATS, "bsnlp"], default="jsonl", help=formats)
    parser.add_argument("--types", nargs="+", default=[], metavar="TYPE", help="Keep only entities of these types.")
    parser.add_argument(
        "--min-score", type=float, default=0, metavar="X", help="Keep only entities that score this or more, up to 1."
    )
    parser.add_argument("--encoding", default="utf-8", help="The encoding of text that has no byte-order mark.")


def with_inputs(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="input",
        help="Plain text, JSON Lines, CSV, Parquet or xlsx, a folder of them, or a Hub data set as "
        "OWNER/NAME[:CONFIG][@SPLIT]. Default: standard input.",
    )
    parser.add_argument("-o", "--output", type=Path, help="The file to write. Default: standard output.")
    parser.add_argument("--text-column", metavar="NAME", help="The field of a record that has its text. Default: text.")
    parser.add_argument(
        "--read-as",
        choices=["lines", "documents"],
        help="Read files as plain text whatever they look like, and take each line or each file as one text. "
        "By default a text file that is named is read as lines, and one in a folder as a document.",
    )
    return parser


def tag(arguments: Namespace) -> None:
    """Find the entities in raw text, documents or records."""
    if not 0 <= arguments.min_score <= 1:
        raise UserError("--min-score is between 0 and 1.")
    inputs, tagger = open_inputs(arguments, arguments.encoding), open_tagger(arguments)
    types = chosen_types(tagger, arguments.types)
    if arguments.format == "bsnlp":
        _tag_bsnlp(arguments, tagger, types)
        return
    # Someone who is typing wants each answer at once.
    batches: Iterable[Iterable[LabelledText]] = (
        ([item] for item in inputs) if not arguments.inputs and sys.stdin.isatty() else [inputs]
    )
    tagged = (item for batch in batches for item in with_entities(tagger, batch, types, arguments.min_score))
    # On a terminal, the results are their own sign of progress.
    title = "tagging" if arguments.output or not sys.stdout.isatty() else None
    write_output(progress(title, iterable=tagged, unit=" texts", delay=1), arguments, types, inputs.notes)


def open_inputs(arguments: Namespace, encoding: str) -> "Inputs":
    from xlmr_transfer.corpora.inputs import Inputs

    if not arguments.inputs and process_count() > 1:
        raise UserError("several processes cannot share standard input. Name a file.")
    inputs, output = Inputs(arguments.inputs, encoding, arguments.text_column, arguments.read_as), arguments.output
    if output and output.is_file() and any(map(output.samefile, inputs.files)):
        raise UserError(f"{output} is also an input, and would be lost. Give -o another place.")
    return inputs


def chosen_types(tagger: "Tagger", asked: Sequence[str]) -> Sequence[str]:
    if unknown := set(asked) - set(tagger.types):
        raise UserError(f"the model has no type {min(unknown)}. Give --types some of {', '.join(tagger.types)}.")
    return asked or tagger.types


def with_entities(
    tagger: "Tagger", texts: Iterable["LabelledText"], types: Sequence[str], min_score: float = 0
) -> Iterator["LabelledText"]:
    waiting: deque[LabelledText] = deque()

    def raw_texts() -> Iterator[str]:
        for item in texts:
            waiting.append(item)
            yield item.text

    for _, entities in tagger.tag_lazily(raw_texts(), shared=True):
        kept = (entity for entity in entities if entity["type"] in types and entity["score"] >= min_score)
        yield waiting.popleft()._replace(entities=kept)


def write_output(texts: Iterable["LabelledText"], arguments: Namespace, types: Sequence[str], notes: "Notes") -> None:
    from xlmr_transfer.corpora.writers import offer_labelling_configuration, write_texts
    from xlmr_transfer.report.pages import tagged_page

    if arguments.format == "html":
        _write(arguments.output, tagged_page((item[:2] for item in texts), types))
    else:
        _write(arguments.output, write_texts(texts, arguments.format, notes))
    notes.log("input")
    if arguments.format == "label-studio" and is_main_process():
        offer_labelling_configuration(types, arguments.output)


def _write(path: Path | None, parts: Iterable[str]) -> None:
    """Every process goes through `parts`, and the main one writes them."""
    from xlmr_transfer.files import output_file

    with output_file(path if is_main_process() else Path(os.devnull)) as output:
        for part in parts:
            output.write(part.encode())
            if part.endswith("\n"):
                output.flush()


def _tag_bsnlp(arguments: Namespace, tagger: "Tagger", types: Sequence[str]) -> None:
    from xlmr_transfer.corpora.readers.bsnlp import Mention, format_listing, read_raw
    from xlmr_transfer.corpora.readers.lines import visible_files
    from xlmr_transfer.corpora.writers import LabelledText

    output = arguments.output
    if len(arguments.inputs) != 1 or ((source := Path(arguments.inputs[0])).is_dir() and output is None):
        raise UserError("--format bsnlp takes one raw document, or a folder of them and another folder after -o.")
    targets = {source: output}
    if source.is_dir():
        targets = {file: output / f"{file.relative_to(source)}.out" for file in visible_files(source)}
    documents = [read_raw(file, arguments.encoding) for file in targets]
    found = with_entities(tagger, (LabelledText(text, ()) for _, text in documents), types, arguments.min_score)
    for target, (doc_id, _), item in zip(targets.values(), documents, found, strict=True):
        _write(target, [format_listing(doc_id, [Mention(entity["text"], entity["type"]) for entity in item.entities])])
