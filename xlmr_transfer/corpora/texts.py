"""Unlabelled text: the published collections by name, or a file with a sentence or paragraph to a line."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.download import GitHub
from xlmr_transfer.corpora.loading import keep_types, open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.sentences import split_sentences

NTREX = GitHub("ntrex", "MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf")
_NTREX_CODES = {
    "ar": "arb", "be": "bel", "bg": "bul", "bs": "bos", "cs": "ces", "da": "dan", "de": "deu", "en": "eng",
    "es": "spa", "et": "est", "fr": "fra", "hi": "hin", "hr": "hrv", "hu": "hun", "it": "ita", "mk": "mkd",
    "nl": "nld", "pl": "pol", "pt": "por", "ru": "rus", "sk": "slk", "sl": "slv", "sr": "srp-Cyrl",
    "sv": "swe", "ta": "tam", "uk": "ukr",
}  # fmt: skip


@dataclass(frozen=True)
class TextEntry:
    languages: tuple[str, ...]
    licence: str
    files: Callable[[str], list[Path]]


def _ntrex(lang: str) -> list[Path]:
    return [NTREX.file(f"NTREX-128/newstest2019-{'src' if lang == 'en' else 'ref'}.{_NTREX_CODES[lang]}.txt")]


TEXTS = {"ntrex": TextEntry(tuple(_NTREX_CODES), "cc-by-sa-4.0", _ntrex)}


def text_files(name: CorpusName) -> list[Path]:
    if Path(name.source).is_file():
        return [Path(name.source)]
    entry = TEXTS.get(name.source)
    if entry is None:
        raise UserError(f"{name.source} is neither a file nor one of {', '.join(TEXTS)}. Check the path.")
    if name.lang not in entry.languages:
        raise UserError(f"name a language of {name.source} after a colon: {', '.join(entry.languages)}.")
    return entry.files(name.lang)


def read_unlabelled(name: CorpusName, encoding: str = "utf-8") -> list[Sentence]:
    """A labelled corpus of the catalog serves too: it gives its training text, without the labels."""
    if name.source in CATALOG:
        return keep_types(open_corpus(name).split("train"), ())
    return [
        Sentence([line[start:end] for start, end in offsets], [], lang=name.lang or UNKNOWN_LANGUAGE)
        for path in text_files(name)
        for line in read_lines(path, encoding)
        for offsets in split_sentences(line)
    ]
