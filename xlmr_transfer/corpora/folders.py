"""What the names in a folder say of its files: their language and their split."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.text.languages import base_language, is_language, language_code

_SPLIT_NAMES = {
    "train": ("train", "training"),
    "validation": ("validation", "valid", "val", "dev", "devel", "development", "testa"),
    "test": ("test", "testing", "testb"),
}


def usual_split_name(name: str) -> str:
    return next((split for split, names in _SPLIT_NAMES.items() if name.lower() in names), name)


def languages_of(files: Sequence[Path], wanted: str) -> dict[Path, str]:
    """For each file, the language of the folder that it lies in, or nothing. Paths are relative to the corpus."""
    siblings = defaultdict(set)
    for folder in {folder for file in files for folder in file.parents[:-1]}:
        if usual_split_name(folder.name) not in _SPLIT_NAMES:
            siblings[folder.parent].add(folder.name)
    folders = {
        parent / name: language_code(name)
        for parent, names in siblings.items()
        if _are_languages(names, wanted)
        for name in filter(is_language, names)
    }
    return {file: next((folders[up] for up in reversed(file.parents) if up in folders), "") for file in files}


def _are_languages(names: set[str], wanted: str) -> bool:
    """Many a word is some language's code, as `it`, `new` and `raw` are: so folders are judged with their siblings."""
    codes = [base_language(name) for name in names if is_language(name)]
    is_lone_word = len(names) == 1 and len(min(names)) == 3
    return base_language(wanted) in codes or (
        2 * sum(len(code) == 2 for code in codes) > len(names) and not is_lone_word
    )


def splits_of(files: Sequence[Path], notes: Notes) -> dict[Path, str]:
    """For each file, its split, or nothing.

    A folder, stem or suffix that is a split's name settles it. A word in a longer name, as in `nuclear-test.conll`,
    counts only beside files of another split.
    """
    plain = {file: _first_split([*file.parent.parts[::-1], *file.name.split(".")[::-1]]) for file in files}
    hinted = {file: plain[file] or _first_split(re.findall(r"[^\W\d_]+", file.as_posix())[::-1]) for file in files}
    if len(set(hinted.values()) - {""}) < 2 and not any(plain.values()):
        return plain
    for file in files:
        if hinted[file] != plain[file]:
            notes.add(f"file, put in the {hinted[file]} split for a word in its name", file.as_posix())
    return hinted


def _first_split(words: Sequence[str]) -> str:
    return next((split for split in map(usual_split_name, words) if split in _SPLIT_NAMES), "")
