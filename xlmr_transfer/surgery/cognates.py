"""M1: the row of a piece that is a whole recipient word becomes that of its donor cognate."""

from collections.abc import Collection, Sequence

import numpy as np

from xlmr_transfer.lexical.lexicon import Lexicon, headword
from xlmr_transfer.lexical.static_vectors import unit
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import LanguageText
from xlmr_transfer.text.words import split_words


def cognate_edits(
    recipient: LanguageText, lexicon: Lexicon, *, untouchable: Collection[int] = (), count_above: int = 0
) -> list[Edit]:
    """A cognate takes the word's case; if it has several pieces, the new row is their mean."""
    splitter = recipient.splitter
    words = [word for word, count in recipient.counts.items() if count > count_above and headword(word) in lexicon]
    cognates = [_in_case_of(word, lexicon[headword(word)][0]) for word in words]
    spelled = splitter.split([[cognate[start:end] for start, end in split_words(cognate)] for cognate in cognates])
    editable = set(recipient.vocabulary.rows) - set(untouchable)
    edits = {}
    for (row, *more), cognate in zip(splitter.split_each(words), spelled, strict=True):
        sources = [piece for word in cognate for piece in word]
        if not more and row in editable and sources not in ([], [row]) and splitter.unknown not in sources:
            piece, *source_pieces = map(splitter.tokenizer.id_to_token, [row, *sources])
            edits[row] = Edit(recipient.lang, piece, row, source_pieces, sources, [1 / len(sources)] * len(sources))
    return [edits[row] for row in sorted(edits)]


def similar(edits: Sequence[Edit], embeddings: np.ndarray, cosine_above: float) -> list[Edit]:
    """The paper's cosine filter: only edits whose new row is close to the old one."""
    pairs = (np.stack([embeddings[edit.row], np.array(edit.weights) @ embeddings[edit.source_rows]]) for edit in edits)
    return [edit for edit, (old, new) in zip(edits, map(unit, pairs), strict=True) if old @ new > cosine_above]


def coverage(recipient: LanguageText, lexicon: Lexicon, edits: Sequence[Edit]) -> tuple[float, float]:
    """The shares of running words that have a cognate, and that are an edited piece."""
    counts, edited = recipient.counts, {(edit.row,) for edit in edits}
    split = recipient.splitter.split_each(list(counts))
    listed = sum(count for word, count in counts.items() if headword(word) in lexicon)
    replaced = sum(count for count, pieces in zip(counts.values(), split, strict=True) if tuple(pieces) in edited)
    return listed / max(1, counts.total()), replaced / max(1, counts.total())


def _in_case_of(word: str, cognate: str) -> str:
    if len(word) > 1 and word.isupper():
        return cognate.upper()
    return cognate.capitalize() if word[0].isupper() else cognate.lower()
