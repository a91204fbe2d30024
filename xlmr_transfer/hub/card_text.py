"""Putting users' words into a card: as text and never as markup, and with nothing about their machine."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE
from xlmr_transfer.scoring.results import markdown

# An underscore inside a word is no markup.
_MARKUP = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])")
_TOKEN = re.compile(r"hf_[A-Za-z0-9]{30,}")


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def escaped(text: object) -> str:
    """Markdown that shows as this text, in a sentence or in a table's cell."""
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line(text)), quote=False)


def unescaped(markdown: str) -> str:
    return re.sub(r"\\(.)", r"\1", html.unescape(markdown.strip()))


def table(rows: Iterable[Sequence[object]]) -> str:
    return markdown([[escaped(cell) for cell in row] for row in rows])


def fenced(code: str, language: str) -> str:
    """A code block that no backticks in the code can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def without_tokens(text: str) -> str:
    return _TOKEN.sub("TOKEN", text)


def is_hub_id(name: str) -> bool:
    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return not Path(name).exists()


def without_folders(name: str) -> str:
    """Of a path, only the last part, with any `:LANG@SPLIT`. A Hub id stays whole."""
    parsed = CorpusName.parse(name)
    if is_hub_id(parsed.source):
        return name
    last_part = re.split(r"[/\\]", parsed.source.rstrip("/\\"))[-1]
    return str(replace(parsed, source=last_part))


def language_codes(languages: Iterable[str]) -> list[str]:
    """The Hub refuses a card whose `language` has anything but bare ISO 639 codes."""
    codes = (re.split("[-_]", lang)[0].lower() for lang in languages)
    return [code for code in dict.fromkeys(codes) if re.fullmatch("[a-z]{2,3}", code) and code != UNKNOWN_LANGUAGE]
