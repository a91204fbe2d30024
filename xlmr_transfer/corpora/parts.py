"""The sentences of one corpus in one language, with what a table or a card has to say about them."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from xlmr_transfer.corpora.checks import by_language
from xlmr_transfer.corpora.loading import Corpus
from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.sampling import sample, without
from xlmr_transfer.digests import json_digest
from xlmr_transfer.text.words import letters_only

logger = logging.getLogger(__name__)


def digest(sentences: Iterable[Sentence]) -> str:
    """Of all that a model can see in these sentences."""
    return json_digest([row.tokens, row.tags, row.text, row.ballots] for row in sentences)


@dataclass(frozen=True)
class Part:
    """Sentences of one corpus in one language, in one role."""

    corpus: str  # parts of one corpus share a table
    lang: str
    sentences: list[Sentence]
    licence: str = "unknown"
    annotated_types: list[str] | None = None  # all that its annotators looked for, where that is known
    hub_id: str | None = None
    always_whole: bool = False
    overlapping: int = 0  # sentences left out because they are scored
    # If it is cross-validated: the fingerprints of each fold, which is tagged by a model that has not learnt it.
    folds: Sequence[set[str]] = ()

    @cached_property
    def digest(self) -> str:
        return digest(self.sentences)

    @property
    def name(self) -> str:
        return f"{self.corpus} {self.lang}"

    def describe(self, role: str) -> dict[str, Any]:
        return {
            "role": role,
            "corpus": self.corpus,
            "lang": self.lang,
            "licence": self.licence,
            "hub_id": self.hub_id,
            "sentences": len(self.sentences),
            "words": count_words(self.sentences),
            "overlapping": self.overlapping,
        }

    def excluding(self, held_out: set[str], *, quietly: bool = False) -> "Part":
        kept = without(self.sentences, held_out)
        if (dropped := len(self.sentences) - len(kept)) and not quietly:
            logger.info("%s: %d sentences left out, since they are also scored", self.name, dropped)
        return replace(self, sentences=kept, overlapping=dropped)

    def fold(self, number: int) -> "Part":
        """The sentences of one fold, as a plain part. A part with no folds is in all of them."""
        held = self.folds[number] if number < len(self.folds) else set()
        rows = [row for row in self.sentences if not self.folds or letters_only(row.tokens) in held]
        return replace(self, sentences=rows, folds=())

    def sampled(self, words: int | None, seed: int, *, whole_documents: bool = False) -> "Part":
        return replace(self, sentences=sample(self.sentences, words, seed, whole_documents=whole_documents))


def sentences_of(parts: Iterable[Part]) -> list[Sentence]:
    return [sentence for part in parts for sentence in part.sentences]


def parts_of(corpus: Corpus, sentences: Iterable[Sentence], title: str | None = None) -> list[Part]:
    annotated = corpus.types if corpus.entry else None
    always_whole = bool(corpus.entry and corpus.entry.always_whole)
    return [
        Part(title or corpus.title, lang, rows, corpus.licence, annotated, corpus.hub_id, always_whole)
        for lang, rows in by_language(sentences).items()
    ]


def distinctly_named(parts: Sequence[Part]) -> list[Part]:
    """Two files of one name must not share a row of a table."""
    seen: Counter[str] = Counter()
    named = []
    for part in parts:
        seen[part.name] += 1
        named.append(part if seen[part.name] == 1 else replace(part, corpus=f"{part.corpus} ({seen[part.name]})"))
    return named
