"""From the name of a corpus to its rows, wherever they come from."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets
from datasets import Dataset, DatasetDict

from xlmr_transfer.corpora.catalog import CATALOG, Entry
from xlmr_transfer.corpora.folders import usual_split_name
from xlmr_transfer.corpora.hub_datasets import card_licence, hub_dataset, hub_licence
from xlmr_transfer.corpora.limits import MAX_TYPES
from xlmr_transfer.corpora.names import CorpusLike, CorpusName, expand, is_saved_dataset
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.paths import read_path
from xlmr_transfer.corpora.readers.records import read_dataset
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, WHOLE, Sentence, Splits, ballots_by_type, to_datasets, types_of
from xlmr_transfer.corpora.sampling import split_by_document
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import LANGUAGE_CODE, is_within, language_code

_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")
_FILE_SUFFIX = re.compile(r"\.(txt|conll\w*|[ct]sv|xls[xm]|tmx|jsonl?|parquet|ann|iob2?|bio)$", re.IGNORECASE)


@dataclass(frozen=True)
class Corpus:
    name: CorpusName
    splits: Splits  # only WHOLE, where it comes with no split
    notes: Notes
    licence: str = "unknown"
    entry: Entry | None = None
    hub_id: str | None = None

    @cached_property
    def types(self) -> list[str]:
        return types_of(self.split(WHOLE, as_named=False))

    @property
    def title(self) -> str:
        """Its name without language or folders, fit for a card."""
        is_path = self.entry is None and self.hub_id is None
        return str(
            CorpusName(Path(self.name.source).absolute().name if is_path else self.name.source, "", self.name.split)
        )

    def split(self, *preferred: str, as_named: bool = True) -> list[Sentence]:
        """The split that the name asks for, or else the first of `preferred` that there is."""
        wanted = [usual_split_name(self.name.split)] if self.name.split and as_named else preferred
        for split in wanted:
            if split in self.splits:
                return self.splits[split]
            if split == WHOLE:
                return [sentence for sentences in self.splits.values() for sentence in sentences]
        raise UserError(
            f"{replace(self.name, split='')} has no {wanted[0]} split. "
            f"Name one of {', '.join('@' + split for split in self.splits)} after it."
        )

    def scored(self, split: str = "test") -> list[Sentence]:
        """What to score: that split, or all of a corpus that has only one."""
        return self.split(split, *([WHOLE] if len(self.splits) == 1 else []))

    def named_splits(self) -> Splits:
        return {usual_split_name(self.name.split): self.split()} if self.name.split else self.splits

    def with_splits(self, seed: int) -> "Corpus":
        """70/10/20 by document, if it came with none and was not asked for whole."""
        if WHOLE not in self.splits or self.name.split == WHOLE:
            return self
        return replace(self, splits=split_by_document(self.splits[WHOLE], seed))


def open_corpus(name: CorpusName, options: ReadOptions = ReadOptions(), seed: int = 0) -> Corpus:  # noqa: B008
    type_map = TypeMap.of(options)
    corpus = _read(name, options, Notes())
    lang = name.lang if corpus.hub_id is None or LANGUAGE_CODE.fullmatch(name.lang) else ""
    splits = {split: kept for split, rows in corpus.splits.items() if (kept := _in_language(rows, lang, corpus.notes))}
    if not splits:
        raise UserError(f"{name} has no sentences{f' in {lang}' if lang else ''}. Check its name and its content.")
    for split, sentences in splits.items():
        type_map.apply(sentences, corpus.notes)
        for number, sentence in enumerate(sentences):
            sentence.id = sentence.id or f"{sentence.lang}-{split}-{number}"
            sentence.doc_id = sentence.doc_id or sentence.id
    corpus = replace(corpus, splits=splits)
    if len(corpus.types) > MAX_TYPES:
        raise UserError(f"{name} has {len(corpus.types):,} entity types; the limit is {MAX_TYPES}. Check --tag-column.")
    if usual_split_name(name.split) in ("train", "validation", "test"):
        corpus = corpus.with_splits(seed)
    return corpus


def open_corpora(corpora: Sequence[CorpusLike], options: ReadOptions, seed: int = 0) -> list[Corpus]:
    """Open each, and tell the user what was repaired or left out."""
    opened = [open_corpus(name, options, seed) for name in expand(corpora)]
    for corpus in opened:
        corpus.notes.log(str(corpus.name))
    return opened


def _read(name: CorpusName, options: ReadOptions, notes: Notes) -> Corpus:
    path = Path(name.source)
    # `slavicner:pl` means the catalog even beside a folder of that name; `./slavicner` is the folder.
    if (entry := CATALOG.get(name.source)) and (name.lang or not path.exists()):
        lang = name.lang or (entry.languages[0] if len(entry.languages) == 1 else "")
        if lang not in entry.languages:
            raise UserError(f"name a language of {name.source} after a colon: {', '.join(entry.languages)}.")
        # The published files' formats are known, so the flags for a user's own files do not reach them.
        published = entry.read(lang, ReadOptions(map_types=options.map_types, types=options.types), notes)
        splits = {split: _in_language(rows, lang, notes) for split, rows in published.items()}
        return Corpus(name, splits, notes, entry.licence, entry)
    if name.rows is not None:
        return Corpus(name, _read_datasets(name.rows, name.source, options, notes), notes)
    if is_saved_dataset(path):
        return Corpus(name, _read_datasets(datasets.load_from_disk(path), path.name, options, notes), notes)
    if name.source and path.exists():
        return Corpus(name, read_path(path, name.lang, options, notes), notes, card_licence(path / "README.md"))
    if not may_be_on_the_hub(name.source):
        raise UserError(f"there is no file or folder {name.source}, and the catalog has only {', '.join(CATALOG)}.")
    splits = _read_datasets(hub_dataset(name.source, name.config), name.source, options, notes)
    return Corpus(name, splits, notes, hub_licence(name.source), hub_id=name.source)


def may_be_on_the_hub(source: str) -> bool:
    """And is no path with a slip in it."""
    return bool(_HUB_ID.fullmatch(source)) and not _FILE_SUFFIX.search(source) and not Path(source).parent.is_dir()


def _read_datasets(rows: Any, name: str, options: ReadOptions, notes: Notes) -> Splits:
    if not isinstance(rows, Dataset | DatasetDict):
        raise UserError(f"a corpus is a name, a path, a Dataset or a DatasetDict, not a {type(rows).__name__}.")
    parts = rows.items() if isinstance(rows, DatasetDict) else [(WHOLE, rows)]
    return concatenate({usual_split_name(split): read_dataset(part, name, options, notes)} for split, part in parts)


def _in_language(sentences: list[Sentence], lang: str, notes: Notes) -> list[Sentence]:
    """A language in the name picks from a corpus that knows its languages, and labels one that does not."""
    for sentence in sentences:
        is_wanted = lang and (sentence.lang == UNKNOWN_LANGUAGE or is_within(sentence.lang, lang))
        sentence.lang = lang if is_wanted else language_code(sentence.lang)
        if lang and not is_wanted:
            notes.add(f"sentence in {sentence.lang}, left out", sentence.place)
    return [sentence for sentence in sentences if lang in ("", sentence.lang)]


def concatenate(corpora: Iterable[Splits]) -> Splits:
    """Split by split. Where ids meet, those of the later corpus are numbered."""
    joined: Splits = defaultdict(list)
    taken: set[tuple[str, str]] = set()
    for number, splits in enumerate(corpora, 1):
        ids = {(split, id_) for split, rows in splits.items() for row in rows for id_ in (row.id, row.doc_id) if id_}
        ids_meet = not taken.isdisjoint(ids)
        for split, rows in splits.items():
            joined[split] += [
                replace(row, id=f"{number}/{row.id}", doc_id=f"{number}/{row.doc_id}") if ids_meet else row
                for row in rows
            ]
        taken |= ids
    return dict(joined)


def keep_types(sentences: Iterable[Sentence], types: Collection[str]) -> list[Sentence]:
    def kept(row: Sentence) -> Sentence:
        ballots = row.ballots and ballots_by_type(row.ballot_rows(sorted(types)).tolist(), list(types))
        return replace(row, spans=[span for span in row.spans if span.type in types], ballots=ballots)

    return list(map(kept, sentences))


def load_corpus(*corpora: CorpusLike, seed: int = 0, **options: Any) -> DatasetDict:
    """Read labelled corpora of any format into one `DatasetDict`, with `tokens` and IOB2 `ner_tags` in each row.

    Args:
        corpora: Each is a catalog name, a Hub data set or a path, as `SOURCE[:LANG][@SPLIT]`, or a `datasets` object.
        seed: The seed of the 70/10/20 split by document that a corpus gets if it has none.
        options: `encoding`, `token_column`, `tag_column`, `scheme` and `map_types`, as the flags of those names.

    Example:
        >>> load_corpus("slavicner:uk", "notes.conll:uk", map_types=["per-loc-org"])["train"]
    """
    opened = open_corpora(corpora, ReadOptions(**options), seed)
    splits = concatenate(corpus.with_splits(seed).named_splits() for corpus in opened)
    return DatasetDict(to_datasets(splits, {type_ for corpus in opened for type_ in corpus.types}))
