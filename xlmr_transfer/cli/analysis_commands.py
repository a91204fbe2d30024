"""The commands that look inside a result: its report, what surgery did to a word, where a model goes wrong."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.console import show
from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError


def register(commands: Any) -> None:
    parser = add_command(commands, report)
    parser.add_argument("runs", nargs="+", type=Path, metavar="run", help="A run's folder, or several to compare.")
    parser.add_argument("-o", "--output", type=Path, help="The page to write. Default: report.html in the run.")

    parser = add_command(commands, inspect)
    parser.add_argument("model", help="A model, as a folder or a Hub id.")
    parser.add_argument("words", nargs="+", metavar="word", help="A word to look up.")
    parser.add_argument("--json", action="store_true", help="Print JSON in place of a table.")

    parser = add_command(commands, errors)
    parser.add_argument(
        "models", nargs="+", metavar="model", help="A model as a folder or a Hub id, or several to compare."
    )
    parser.add_argument("corpus", help="A corpus, as SOURCE[:LANG][@SPLIT]. By default its development split is read.")
    parser.add_argument(
        "--seen",
        nargs="+",
        default=[],
        metavar="CORPUS",
        help="The corpora whose names count as seen. By default it is the corpus's training split.",
    )
    parser.add_argument("--examples", type=int, default=5, metavar="N", help="Show this many sentences for each model.")
    parser.add_argument("--json", action="store_true", help="Print JSON, with all the sentences.")
    add_settings(parser, ReadOptions())


def report(arguments: Namespace) -> None:
    """Write a run's HTML report again; or print how later runs differ from the first, and with -o write a page."""
    from xlmr_transfer.report.runs import differences, write_report

    is_table = len(arguments.runs) > 1 and arguments.output is None
    print(differences(arguments.runs) if is_table else write_report(arguments.runs, arguments.output))


def inspect(arguments: Namespace) -> None:
    """Show each word's pieces, and the donor pieces and weights that surgery made them from."""
    from xlmr_transfer.scoring.results import markdown
    from xlmr_transfer.surgery.inspection import inspect_words

    pieces = inspect_words(arguments.model, arguments.words)
    if arguments.json:
        show(json.dumps(pieces, ensure_ascii=False))
        return
    rows = [["word", "piece", "edited for", "made from"]]
    for item in pieces:
        sources = zip(item["source_pieces"], item["weights"], strict=True)
        made_from = ", ".join(f"{piece} {weight:.2f}" for piece, weight in sources)
        rows.append([item["word"], item["piece"], item["lang"] or "", made_from or "not edited"])
    show(markdown(rows))


def errors(arguments: Namespace) -> None:
    """Show or compare models' mistakes: by kind and type, on slices of names, and sentence by sentence."""
    from xlmr_transfer.corpora.loading import open_corpora

    if len(set(arguments.models)) < len(arguments.models):
        raise UserError("two of the models are the same. Name each once.")
    options = apply_settings(ReadOptions(), arguments)
    corpora = open_corpora([arguments.corpus], options)
    # A test split is studied only if it is asked for by name.
    sentences = [row for corpus in corpora for row in corpus.split("validation", *corpus.splits.keys() & {"all"})]
    seen = [row for corpus in open_corpora(arguments.seen, options) for row in corpus.scored("train")]
    if not arguments.seen:
        seen = [row for corpus in corpora if corpus.name.split != "train" for row in corpus.splits.get("train", [])]
    from xlmr_transfer.evaluation.models import compare_errors
    from xlmr_transfer.report.errors import error_tables
    from xlmr_transfer.taggers.tagger import Tagger

    taggers = {name: Tagger.from_pretrained(name) for name in arguments.models}
    analysis = compare_errors(taggers, corpora, sentences, seen, options.types)
    show(json.dumps(analysis, ensure_ascii=False) if arguments.json else error_tables(analysis, arguments.examples))
