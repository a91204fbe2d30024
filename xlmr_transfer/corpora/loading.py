"""From the name of a corpus to its rows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from datasets import DatasetDict

from xlmr_transfer.corpora.catalog import CATALOG, Entry, Splits
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence, to_datasets, types_of
from xlmr_transfer.errors import UserError


@dataclass(frozen=True)
class Corpus:
    name: CorpusName
    splits: Splits
    notes: Notes
    entry: Entry | None = None

    @property
    def types(self) -> list[str]:
        return types_of(sentence for split in self.splits.values() for sentence in split)

    def split(self, *preferred: str) -> list[Sentence]:
        """The split that the name asks for, or else the first of `preferred` that there is."""
        wanted = [self.name.split] if self.name.split else preferred
        for split in wanted:
            if split in self.splits:
                return self.splits[split]
        raise UserError(
            f"{self.name._replace(split='')} has no {wanted[0]} split. "
            f"Name one of {', '.join('@' + split for split in self.splits)} after it."
        )


def open_corpus(name: CorpusName) -> Corpus:
    entry = CATALOG.get(name.source)
    if entry is None:
        raise UserError(f"there is no corpus {name.source}. The catalog has {', '.join(CATALOG)}.")
    if name.lang not in entry.languages:
        raise UserError(f"name a language of {name.source} after a colon: {', '.join(entry.languages)}.")
    notes = Notes()
    splits = entry.read(name.lang, notes)
    for split, sentences in splits.items():
        for number, sentence in enumerate(sentences):
            sentence.lang = name.lang
            sentence.id = f"{name.lang}-{split}-{number}"
            sentence.doc_id = sentence.doc_id or sentence.id
    return Corpus(name, splits, notes, entry)


def keep_types(sentences: Iterable[Sentence], types: Collection[str]) -> list[Sentence]:
    return [replace(row, spans=[span for span in row.spans if span.type in types]) for row in sentences]


def load_corpus(name: str) -> DatasetDict:
    """A corpus in the one row shape, as in `load_corpus("slavicner:pl")`."""
    corpus = open_corpus(CorpusName.parse(name))
    corpus.notes.log(name)
    splits = {corpus.name.split: corpus.split()} if corpus.name.split else corpus.splits
    return DatasetDict(to_datasets(splits, corpus.types))
