"""A user's file or folder: which files are read, and by which reader."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from xlmr_transfer.corpora.folders import languages_of, splits_of, usual_split_name
from xlmr_transfer.corpora.limits import check_size
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.bsnlp import read_bsnlp, topic_folders
from xlmr_transfer.corpora.readers.columns import read_columns
from xlmr_transfer.corpora.readers.json_values import JSON_START, JSON_SUFFIXES
from xlmr_transfer.corpora.readers.lines import read_lines, visible_files
from xlmr_transfer.corpora.readers.records import read_json, read_parquet
from xlmr_transfer.corpora.readers.sheets import WORKBOOK_SUFFIXES
from xlmr_transfer.corpora.readers.standoff import brat_beside, is_standoff, read_standoff, text_beside
from xlmr_transfer.corpora.readers.webanno import is_webanno, read_webanno
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, WHOLE, Sentence, Splits
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import is_within

_NOT_DATA = re.compile(
    r"SPLIT_.*\.txt|(?i:(readme|licen[cs]e|changelog)(\.txt)?|labels\.txt|.*\.(md|rst|conf|stats|pdf|py|sh|ya?ml|ini|db))"
)
_UNREADABLE = (".xls", ".ods", ".gz", ".bz2", ".xz", ".zip", ".spacy", ".docx")


def read_path(path: Path, lang: str, options: ReadOptions, notes: Notes) -> Splits:
    """`lang`, if given, spares reading the subfolders of other languages."""
    if not path.is_dir():
        check_size(str(path), path.stat().st_size)
        return _group(_read_file(path, path.name, options, notes))
    languages = _corpus_files(path, lang, notes)
    files = [path / name for name in languages]
    check_size(str(path), sum(file.stat().st_size for file in files))
    if topics := topic_folders(path):
        return _group(sentence for topic in topics for sentence in _read_topic(topic, lang, options, notes))
    texts = {text_beside(file) for file in files if is_standoff(file, options.encoding)}
    names = []
    for file in (file for file in files if file.absolute() not in texts):
        name = file.relative_to(path)
        if texts and not is_standoff(file, options.encoding):
            notes.add("file with no annotations beside it, left out", name.as_posix())
        elif not texts and not file.stat().st_size:
            notes.add("empty file, left out", name.as_posix())
        else:
            names.append(name)
    sentences = []
    for name, split in splits_of(names, notes).items():
        if not split and name.suffix == ".parquet" and languages[name]:  # as our own folders name any other split
            split = name.stem
        for sentence in _read_file(path / name, name.as_posix(), options, notes):
            sentence.split = sentence.split or split
            if sentence.lang == UNKNOWN_LANGUAGE and languages[name]:
                sentence.lang = languages[name]
            if not sentence.doc_id and not split:
                sentence.doc_id = name.as_posix()
            sentences.append(sentence)
    return _group(sentences)


def _corpus_files(folder: Path, lang: str, notes: Notes) -> dict[Path, str]:
    """The names of the files to read, each with the language of its subfolder, if that has one."""
    names = []
    for name in (file.relative_to(folder) for file in visible_files(folder)):
        if not _NOT_DATA.fullmatch(name.name):
            names.append(name)
        elif name.name != "README.md":
            notes.add("file that is no corpus by its name, left out", name.as_posix())
    kept = {}
    for name, own in languages_of(names, lang).items():
        if not own or is_within(own, lang):
            kept[name] = own
        else:
            notes.add(f"file in a folder of the language {own}, left out", name.as_posix())
    return kept


def _read_file(path: Path, name: str, options: ReadOptions, notes: Notes) -> list[Sentence]:
    suffix = path.suffix.lower()
    if suffix in _UNREADABLE:
        raise UserError(f"{path}: {suffix} files are not read. Unpack it, or save it as xlsx, CSV or JSON Lines.")
    if suffix in WORKBOOK_SUFFIXES:
        return read_columns(path, options, notes)
    if suffix == ".parquet":
        return read_parquet(path, options, notes)
    path = brat_beside(path) or path
    if is_standoff(path, options.encoding):
        if (text := text_beside(path)) is None:
            raise UserError(f"{path} has no text. Put {path.with_suffix('.txt').name} beside it.")
        return read_standoff(text, path, name, options, notes)
    if is_webanno(path, options.encoding):
        return read_webanno(path, name, options, notes)
    if suffix in JSON_SUFFIXES or _looks_like_json(path, options.encoding):
        return read_json(path, options, notes)
    return read_columns(path, options, notes)


def _looks_like_json(path: Path, encoding: str) -> bool:
    # A pipe cannot be looked into without losing its first lines.
    lines = read_lines(path, encoding) if path.is_file() else iter(())
    return bool(JSON_START.match(next((line for line in lines if line.strip()), "")))


def _read_topic(topic: Path, lang: str, options: ReadOptions, notes: Notes) -> Iterable[Sentence]:
    languages = sorted(folder.name for folder in (topic / "raw").iterdir() if folder.is_dir())
    for code in [code for code in languages if is_within(code, lang)] if languages else [""]:
        for sentence in read_bsnlp(topic, code, options, notes):
            sentence.lang = code or UNKNOWN_LANGUAGE
            yield sentence


def _group(sentences: Iterable[Sentence]) -> Splits:
    splits = defaultdict(list)
    for sentence in sentences:
        splits[usual_split_name(sentence.split)].append(sentence)
    if set(splits) <= {""}:
        return {WHOLE: splits[""]}
    if "" in splits:
        raise UserError(
            f"{splits[''][0].place} belongs to no split, but other data beside it does. "
            "Put train, dev or test in the file's name, or move it away."
        )
    return dict(splits)
