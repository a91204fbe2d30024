"""The command that links the words of two line-aligned files."""

from argparse import Namespace
from pathlib import Path
from typing import Any, get_args

from xlmr_transfer.cli.flags import add_command
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.projection.aligners.choice import DEFAULT_MODEL, Method, make_aligner
from xlmr_transfer.settings import Precision


def register(commands: Any) -> None:
    parser = add_command(commands, align)
    parser.add_argument("source", type=Path, help="A text file with one sentence to a line.")
    parser.add_argument("target", type=Path, help="Its translation, line for line.")
    parser.add_argument("--method", choices=get_args(Method), default="neural", help="The aligner. Default: neural.")
    parser.add_argument("--pretokenized", action="store_true", help="Take words to be what lies between spaces.")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="The neural aligner's encoder. Default: LaBSE.")
    parser.add_argument("--precision", choices=get_args(Precision), default="auto", help="The encoder's number format.")
    parser.add_argument("--encoding", default="utf-8", help="The encoding of both files. Default: utf-8.")


def align(arguments: Namespace) -> None:
    """Link the words of parallel text, and print one line of zero-based i-j for each sentence pair."""
    from xlmr_transfer.corpora.parallel import read_line_aligned
    from xlmr_transfer.projection.aligners.pharaoh import pharaoh_line

    files = {"source": [arguments.source], "target": [arguments.target]}
    text = read_line_aligned(files, pretokenized=arguments.pretokenized, encoding=arguments.encoding)
    aligner = make_aligner(arguments.method, model=arguments.model, precision=arguments.precision)
    prints = is_main_process()
    for links in aligner.align(text["source"], text["target"]):
        if prints:
            print(pharaoh_line(links))
