"""From raw text with spans of characters to sentences of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.spans import Offsets, Span, outermost, to_words


def flatten(spans: Sequence[Span], place: str, notes: Notes) -> list[Span]:
    kept = outermost(spans)
    for _ in range(len(spans) - len(kept)):
        notes.add("nested or overlapping span, left out for the outermost", place)
    return kept


def read_document(text: str, mentions: Sequence[Span], doc_id: str, place: str, notes: Notes) -> list[Sentence]:
    """Words are cut where a mention begins or ends, and a sentence never ends inside one."""
    mentions = flatten(mentions, place, notes)
    cuts = sorted({edge for mention in mentions for edge in mention[:2]})
    words: list[tuple[int, int]] = []
    breaks = {0}
    for sentence in split_sentences(text):
        words += _cut(sentence, cuts)
        breaks.add(len(words))
    spans = []
    for span in (to_words(mention, words) for mention in mentions):
        if span.end > span.start:
            spans.append(span)
            breaks.difference_update(range(span.start + 1, span.end))
        else:
            notes.add("span that covers no word, left out", place)
    starts = [span.start for span in spans]
    sentences = []
    for first, last in pairwise(sorted(breaks)):
        origin = words[first][0]
        inside = spans[bisect_left(starts, first) : bisect_left(starts, last)]
        sentences.append(
            Sentence(
                tokens=[text[start:end] for start, end in words[first:last]],
                spans=[span._replace(start=span.start - first, end=span.end - first) for span in inside],
                doc_id=doc_id,
                text=text[origin : words[last - 1][1]],
                offsets=[(start - origin, end - origin) for start, end in words[first:last]],
                place=place,
            )
        )
    return sentences


def _cut(words: Offsets, cuts: Sequence[int]) -> Iterable[tuple[int, int]]:
    for start, end in words:
        yield from pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
