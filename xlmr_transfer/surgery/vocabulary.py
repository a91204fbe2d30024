"""Which words, and which pieces of a shared vocabulary, a language uses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.lexical.lexicon import headword
from xlmr_transfer.text.words import plain_spelling


@dataclass(frozen=True)
class Vocabulary:
    """The pieces of one language's text that surgery may touch: no special piece, digit or punctuation."""

    lang: str
    rows: list[int]
    pieces: list[str]
    spellings: list[str]

    @classmethod
    def of(cls, lang: str, words: Iterable[str], splitter: PieceSplitter) -> "Vocabulary":
        tokenizer = splitter.tokenizer
        used = {row for pieces in splitter.split_each(list(words)) for row in pieces}
        spelled = {
            row: tokenizer.decode([row]).strip().removeprefix("##")
            for row in sorted(used - splitter.unknown_for.keys())
        }
        rows = [row for row, spelling in spelled.items() if _is_letters(spelling)]
        return cls(lang, rows, list(map(tokenizer.id_to_token, rows)), [spelled[row] for row in rows])


@dataclass(frozen=True, eq=False)
class LanguageText:
    """All that surgery may know of a language: its training and unlabelled sentences, never its test text."""

    lang: str
    sentences: Sequence[Sequence[str]]
    splitter: PieceSplitter

    @cached_property
    def counts(self) -> Counter[str]:
        """Of its words, without numbers and punctuation."""
        words = (plain_spelling(word) for sentence in self.sentences for word in sentence)
        return Counter(filter(_is_letters, words))

    @cached_property
    def headwords(self) -> dict[str, str]:
        """Each word in lower case, with its most frequent spelling."""
        return {headword(word): word for word, _ in reversed(self.counts.most_common())}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.lang, {word for sentence in self.sentences for word in sentence}, self.splitter)


def merged(spaces: Sequence[tuple[Vocabulary, np.ndarray]]) -> tuple[Vocabulary, np.ndarray]:
    """Several donors as one. A piece that they share has the vector of the first."""
    vocabularies, vectors = zip(*spaces, strict=True)
    rows, first = np.unique([row for vocabulary in vocabularies for row in vocabulary.rows], return_index=True)
    pieces = [piece for vocabulary in vocabularies for piece in vocabulary.pieces]
    spellings = [spelling for vocabulary in vocabularies for spelling in vocabulary.spellings]
    joint = Vocabulary(vocabularies[0].lang, rows.tolist(), [pieces[i] for i in first], [spellings[i] for i in first])
    return joint, np.concatenate(vectors)[first]


def _is_letters(spelling: str) -> bool:
    return any(map(str.isalpha, spelling)) and not any(map(str.isdigit, spelling))
