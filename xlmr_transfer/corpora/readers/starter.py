"""The starter corpus: one sentence to a line, with entities written as `[text|TYPE]`."""

import re
from dataclasses import replace
from pathlib import Path

from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import Span, to_words
from xlmr_transfer.text.words import split_words

_FOLDER = Path(__file__).parents[1] / "starter"
_ENTITY = re.compile(r"\[([^|]+)\|(\w+)\]")


def read_starter(lang: str) -> dict[str, list[Sentence]]:
    splits: dict[str, list[Sentence]] = {}
    for number, line in enumerate(read_lines(_FOLDER / f"{lang}.txt"), 1):
        if line.startswith("# "):
            sentences = splits[line[2:]] = []
        else:
            sentences.append(replace(_parse(line), place=f"{lang}.txt:{number}"))
    return splits


def _parse(line: str) -> Sentence:
    text = _ENTITY.sub(r"\1", line)
    offsets = list(split_words(text))
    spans = []
    for match in _ENTITY.finditer(line):
        start = len(_ENTITY.sub(r"\1", line[: match.start()]))
        spans.append(to_words(Span(start, start + len(match[1]), match[2]), offsets))
    return Sentence([text[start:end] for start, end in offsets], spans, text=text, offsets=offsets)
