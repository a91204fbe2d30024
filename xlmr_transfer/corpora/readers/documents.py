"""From raw text with spans of characters to sentences of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.type_map import TypeMap
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.spans import Offsets, Span, outermost, to_words


@dataclass(frozen=True)
class Document:
    text: str
    spans: Sequence[Span]  # in code points; they may nest and overlap
    id: str = ""
    place: str = ""
    sentences: Sequence[Offsets] | None = None  # the words of each, where the file has its own


def read_document(document: Document, options: ReadOptions, notes: Notes) -> list[Sentence]:
    """Words are cut where a span begins or ends, and a sentence never ends inside one."""
    text, place = document.text, document.place
    mentions = flattened(document.spans, document.place, options, notes)
    # Dropped spans shape the sentences too, so that a choice of types does not change what is sampled and scored.
    shaping = {*mentions, *outermost(document.spans)}
    cuts = sorted({edge for mention in shaping for edge in mention[:2]})
    words: list[tuple[int, int]] = []
    breaks = {0}
    for sentence in document.sentences or split_sentences(text):
        words += _cut(sentence, cuts)
        breaks.add(len(words))
    in_words = {mention: to_words(mention, words) for mention in shaping}
    for span in in_words.values():
        breaks.difference_update(range(span.start + 1, span.end))
    spans = []
    for span in map(in_words.__getitem__, mentions):
        if span.end > span.start:
            spans.append(span)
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
                doc_id=document.id,
                text=text[origin : words[last - 1][1]],
                offsets=[(start - origin, end - origin) for start, end in words[first:last]],
                place=place,
            )
        )
    return sentences


def flattened(spans: Sequence[Span], place: str, options: ReadOptions, notes: Notes) -> list[Span]:
    """Unwanted types go first, so that they take no entity inside them along."""
    wanted = TypeMap.of(options).without_dropped(spans, notes)
    kept = outermost(wanted)
    if left_out := len(wanted) - len(kept):
        notes.add("nested or overlapping span, left out for the outermost", place, left_out)
    return kept


def _cut(words: Offsets, cuts: Sequence[int]) -> Iterable[tuple[int, int]]:
    for start, end in words:
        yield from pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
