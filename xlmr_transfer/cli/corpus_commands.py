"""The commands that convert and score files. Neither loads torch."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from xlmr_transfer.cli.console import print_scores
from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError


def register(commands: Any) -> None:
    parser = add_command(commands, score)
    parser.add_argument("gold", help="The corpus with the right labels.")
    parser.add_argument("predicted", help="The same text with predicted labels.")
    parser.add_argument("--predicted-column", metavar="NAME", help="The column of predicted tags, by name or number.")
    parser.add_argument("--metric", choices=["entity", "bsnlp"], default="entity", help="The kind of score to give.")
    parser.add_argument("--json", action="store_true", help="Print JSON, with scores from 0 to 1.")
    add_settings(parser, ReadOptions())

    parser = add_command(commands, convert)
    parser.add_argument("corpora", nargs="+", metavar="CORPUS", help="A corpus, as SOURCE[:LANG][@SPLIT], or several.")
    parser.add_argument(
        "--to",
        choices=["jsonl", "conll", "parquet", "doccano", "label-studio"],
        required=True,
        help="The format to write. With label-studio, the project's labelling configuration is given too.",
    )
    parser.add_argument("-o", "--output", type=Path, help="The file to write; for Parquet, a folder or X.parquet.")
    parser.add_argument(
        "--licence", help="The licence of your own files, such as cc-by-4.0, for a Parquet folder's card."
    )
    add_settings(parser, ReadOptions())


def score(arguments: Namespace) -> None:
    """Score a file of predictions against the gold one."""
    from xlmr_transfer.evaluation.prediction_files import score_bsnlp, score_entities

    options = apply_settings(ReadOptions(), arguments)
    if arguments.metric == "bsnlp":
        scores = score_bsnlp(Path(arguments.gold), Path(arguments.predicted), options)
    else:
        scores = score_entities(arguments.gold, arguments.predicted, options, arguments.predicted_column)
    print_scores(scores, as_json=arguments.json)


def convert(arguments: Namespace) -> None:
    """Write any corpus as JSON Lines, CoNLL or Parquet, or for an annotation tool."""
    from xlmr_transfer.corpora.loading import concatenate, open_corpora
    from xlmr_transfer.corpora.notes import Notes
    from xlmr_transfer.corpora.rows import WHOLE
    from xlmr_transfer.corpora.writers import offer_labelling_configuration, write_corpus
    from xlmr_transfer.files import output_file

    corpora = open_corpora(arguments.corpora, apply_settings(ReadOptions(), arguments))
    output: Path | None = arguments.output
    if output and any(_is_read_with(output, Path(corpus.name.source)) for corpus in corpora if not corpus.entry):
        raise UserError(f"{output} is also the input, or lies in its folder. Give -o another place.")
    if any(WHOLE not in corpus.named_splits() for corpus in corpora):
        corpora = [corpus.with_splits(seed=0) for corpus in corpora]
    splits = concatenate(corpus.named_splits() for corpus in corpora)
    if arguments.to == "parquet":
        _write_parquet(splits, corpora, output, arguments.licence)
        return
    notes = Notes()
    with output_file(output) as file:
        file.writelines(part.encode() for part in write_corpus(splits, arguments.to, notes))
    notes.log(str(output or "output"))
    if arguments.to == "label-studio":
        offer_labelling_configuration(sorted({type_ for corpus in corpora for type_ in corpus.types}), output)


def _is_read_with(output: Path, source: Path) -> bool:
    from xlmr_transfer.corpora.readers.standoff import brat_beside, text_beside

    if not source.exists():
        return False
    output, source = output.resolve(), source.resolve()
    twins = [brat_beside(source), text_beside(source)] if source.suffix.lower() in (".ann", ".txt") else []
    return output.is_relative_to(source) or output in twins


def _write_parquet(splits: Any, corpora: list[Any], output: Path | None, licence: str | None) -> None:
    from xlmr_transfer.corpora.rows import WHOLE, types_of
    from xlmr_transfer.files import output_file
    from xlmr_transfer.hub.dataset_folder import parquet_table, write_dataset_folder, write_parquet
    from xlmr_transfer.hub.licences import strictest

    if output is not None and output.suffix != ".parquet":
        # A published corpus keeps its own terms, whatever is said of the files beside it.
        own = [corpus.entry is None and corpus.licence == "unknown" for corpus in corpora]
        licences = [licence if is_own and licence else c.licence for is_own, c in zip(own, corpora, strict=True)]
        write_dataset_folder(
            {"train" if split == WHOLE else split: rows for split, rows in splits.items()},
            output,
            title=", ".join(dict.fromkeys(corpus.title for corpus in corpora)),
            licence=strictest(licences),
            description=" ".join(dict.fromkeys(corpus.entry.credit for corpus in corpora if corpus.entry)),
        )
        return
    if output is None and sys.stdout.isatty():
        raise UserError("Parquet is not text. Name a folder with -o.")
    sentences = [sentence for rows in splits.values() for sentence in rows]
    table = parquet_table(sentences, types_of(sentences))
    if len(splits) > 1:
        table = table.append_column("split", [[split for split, rows in splits.items() for _ in rows]])
    with output_file(output) as file:
        write_parquet(table, file)
