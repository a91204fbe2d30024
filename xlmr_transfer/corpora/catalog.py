"""The published labelled corpora, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xlmr_transfer.corpora.download import GitHub
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.readers.columns import read_sheet, read_uner
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.readers.standoff import read_slavicner
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.rows import Sentence

Splits = dict[str, list[Sentence]]

SLAVICNER = GitHub("slavicner", "SlavicNLP/SlavicNER", "2c72947c4d85df156537f1dc92bd80f4180f6c71")
WIKINER_GOLD = GitHub(
    "wikiner-gold", "ValeraLobov/SlavNER", "401df46d1c3b94c64a6d0c08c8b059d3f9579f27", "Framework/data/wikiner_gold"
)
UNER_RUSSIAN = GitHub(
    "uner/UNER_Russian-PUD", "UniversalNER/UNER_Russian-PUD", "6f5acd6d728f70b20e4326d841356567796ee844"
)

# Training and test topics are those of the 2019 shared task.
_TOPICS = {
    "train": ("asia_bibi", "brexit"),
    "validation": ("covid-19",),
    "test": ("nord_stream", "ryanair"),
    "us_election_2020": ("us_election_2020",),
    "russia_ukraine_war": ("russia_-_ukraine_war",),
}


@dataclass(frozen=True)
class Entry:
    languages: tuple[str, ...]
    licence: str
    read: Callable[[str, Notes], Splits]
    letter: str = ""  # its name in the embedding paper's tables


def _slavicner(lang: str, notes: Notes) -> Splits:
    root = SLAVICNER.tree()
    files = {
        split: [raw for topic in topics for raw in sorted((root / "raw" / topic / lang).glob("*.txt"))]
        for split, topics in _TOPICS.items()
    }
    return _slavicner_documents(root, files, notes)


def _slavicner_own_split(scheme: str, lang: str, notes: Notes) -> Splits:
    root = SLAVICNER.tree()
    listed = {split: read_lines(root / f"SPLIT_{scheme}_{split}.txt") for split in ("train", "test")}
    files = {split: [root / name for name in names if f"/{lang}/" in name] for split, names in listed.items()}
    return _slavicner_documents(root, files, notes)


def _slavicner_documents(root: Path, files: dict[str, list[Path]], notes: Notes) -> Splits:
    return {
        split: [sentence for raw in raws for sentence in read_slavicner(root, raw, notes)]
        for split, raws in files.items()
        if raws
    }


_SLAVIC = ("bg", "cs", "pl", "ru", "sl", "uk")

CATALOG = {
    "slavicner": Entry(_SLAVIC, "unknown", _slavicner, letter="S"),
    "slavicner-cross-topic": Entry(_SLAVIC, "unknown", partial(_slavicner_own_split, "cross-topic")),
    "slavicner-topic-out": Entry(_SLAVIC, "unknown", partial(_slavicner_own_split, "single_out_topic")),
    "wikiner-gold": Entry(
        (*_SLAVIC, "be", "en"),
        "unknown",
        lambda lang, notes: {"test": read_sheet(WIKINER_GOLD.file(f"gold_{lang}.xlsx"), notes)},
        letter="W",
    ),
    "uner": Entry(
        ("ru",),
        "cc-by-sa-4.0",
        lambda lang, notes: {"test": read_uner(UNER_RUSSIAN.file("ru_pud-ud-test.iob2"), notes)},
    ),
    "starter": Entry(("pl", "ru", "cs", "be", "en"), "apache-2.0", lambda lang, _: read_starter(lang)),
}
