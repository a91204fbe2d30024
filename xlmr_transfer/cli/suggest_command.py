"""Choosing the raw sentences that are most worth labelling."""

import logging
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from xlmr_transfer.cli.flags import add_command, add_settings, apply_settings
from xlmr_transfer.cli.model_commands import open_tagger, with_model
from xlmr_transfer.cli.tag_command import FORMATS, chosen_types, open_inputs, with_entities, with_inputs, write_output
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.processes import progress

if TYPE_CHECKING:
    from xlmr_transfer.corpora.writers import LabelledText

logger = logging.getLogger(__name__)

_SENTENCES_AT_ONCE = 512


def register(commands: Any) -> None:
    parser = with_inputs(with_model(add_command(commands, suggest)))
    parser.add_argument("--count", type=int, required=True, metavar="N", help="Suggest this many sentences.")
    parser.add_argument(
        "--labelled",
        nargs="+",
        action="extend",
        default=[],
        metavar="CORPUS",
        help="What is labelled already, test data included. Its sentences and their near-duplicates are not suggested.",
    )
    formats = "Write JSON Lines, CoNLL, an annotation tool's tasks, or a page."
    parser.add_argument("--format", choices=FORMATS, default="jsonl", help=formats)
    add_settings(parser, ReadOptions())


def suggest(arguments: Namespace) -> None:
    """Pick the sentences of raw text that are most worth labelling, with the model's entities to correct."""
    from xlmr_transfer.taggers.suggestions import most_instructive, of_types

    options, output = apply_settings(ReadOptions(), arguments), arguments.output
    if arguments.count < 1:
        raise UserError("--count is at least 1.")
    if output and output.is_file() and output.stat().st_size:
        raise UserError(f"{output} exists, and may hold someone's corrections. Give -o a new name.")
    inputs, labelled = open_inputs(arguments, options.encoding), _labelled_words(arguments.labelled, options)
    tagger = open_tagger(arguments)
    types = chosen_types(tagger, options.types)
    pool: dict[tuple[str, ...], LabelledText] = {}
    for words, sentence in _sentences(inputs):
        pool.setdefault(words, sentence)
    sentences, texts = list(pool), list(pool.values())
    probabilities: list[Any] = []
    with progress("reading", total=len(sentences), unit=" sentences", delay=1) as bar:
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = tagger.probabilities(sentences[first : first + _SENTENCES_AT_ONCE], shared_as="")
            probabilities += (of_types(words, tagger.labels, types) for words in batch)
            bar.update(len(batch))
    chosen = [texts[index] for index in islice(most_instructive(sentences, probabilities, labelled), arguments.count)]
    if not chosen:
        raise UserError("the input has no sentence that is not labelled already. Give it more text.")
    if len(chosen) < arguments.count:
        logger.warning("the input has only %d sentences that are new and unlike each other", len(chosen))
    write_output(with_entities(tagger, chosen, types), arguments, types, inputs.notes)


def _labelled_words(names: list[str], options: ReadOptions) -> list[list[str]]:
    if not names:  # which spares importing `datasets`
        return []
    from xlmr_transfer.corpora.loading import open_corpora
    from xlmr_transfer.corpora.rows import WHOLE

    return [row.tokens for corpus in open_corpora(names, options) for row in corpus.split(WHOLE)]


def _sentences(texts: Iterable["LabelledText"]) -> Iterator[tuple[tuple[str, ...], "LabelledText"]]:
    """The words of each sentence, and the sentence as a record of its own."""
    from xlmr_transfer.text.sentences import split_sentences

    for item in texts:
        # A record's lists, such as its tokens or spans, are about the whole text and would misdescribe a sentence.
        fields = {
            key: value for key, value in item.other_fields(["text"]).items() if not isinstance(value, list | dict)
        }
        for offsets in split_sentences(item.text):
            unwrapped = re.sub(r"\s*[\r\n]\s*", " ", item.text[offsets[0][0] : offsets[-1][1]])
            words = tuple(item.text[start:end] for start, end in offsets)
            yield words, item._replace(text=unwrapped, fields=fields, text_field="text")
