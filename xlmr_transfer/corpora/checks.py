"""What a corpus holds, and where its labels may be at fault. Each check is one pass over the sentences."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeVar

import regex

from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.text.quotes import QUOTES
from xlmr_transfer.text.spans import OUTSIDE, Span
from xlmr_transfer.text.words import letters_only, plain_spelling

# What was found -> the place of each occurrence.
Places = dict[str, list[str]]
Part = TypeVar("Part", bound=Hashable)

_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}]--[ \t\r\n]]", regex.VERSION1)
_NAME_ENDS = ""  # the key in a tree of words that no word has
# Unlabelled copies are sought for mentions of up to this many words, which keeps the search linear.
_LONGEST_SOUGHT = 12


@dataclass(frozen=True)
class Counts:
    documents: int
    sentences: int
    words: int
    distinct_words: int
    entities: Counter[str]


def count(sentences: Sequence[Sentence]) -> Counts:
    """A sentence that is its own document, as those of a corpus with no documents are, counts as none."""
    return Counts(
        documents=len({(row.lang, row.doc_id) for row in sentences if row.doc_id not in ("", row.id)}),
        sentences=len(sentences),
        words=count_words(sentences),
        distinct_words=len({word for row in sentences for word in row.tokens}),
        entities=Counter(span.type for row in sentences for span in row.spans),
    )


def by_language(sentences: Iterable[Sentence]) -> dict[str, list[Sentence]]:
    groups = defaultdict(list)
    for sentence in sentences:
        groups[sentence.lang].append(sentence)
    return dict(groups)


def _place(sentence: Sentence) -> str:
    return sentence.place or sentence.id


def _commonest_first(found: Places) -> Places:
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def invisible_characters(sentences: Iterable[Sentence]) -> Places:
    """By code point and name. They make two words differ that look the same."""
    found = defaultdict(list)
    for sentence in sentences:
        for character in _INVISIBLE.findall(sentence.text or " ".join(sentence.tokens)):
            name = unicodedata.name(character, "CONTROL" if unicodedata.category(character) == "Cc" else "UNASSIGNED")
            found[f"U+{ord(character):04X} {name}"].append(_place(sentence))
    return _commonest_first(found)


def conflicting_labels(sentences: Sequence[Sentence]) -> dict[str, Places]:
    """Each mention that has several types, or that also stands unlabelled (as O). The most disputed come first."""
    labels: dict[tuple[str, ...], Places] = defaultdict(lambda: defaultdict(list))
    for sentence in sentences:
        for span in sentence.spans:
            labels[_spelling(sentence.tokens[span.start : span.end])][span.type].append(_place(sentence))
    for words, place in _unlabelled_copies(sentences, list(labels)):
        labels[words][OUTSIDE].append(place)
    disputed = {" ".join(words): _commonest_first(places) for words, places in labels.items() if len(places) > 1}
    return dict(sorted(disputed.items(), key=lambda item: -sum(map(len, list(item[1].values())[1:]))))


def _spelling(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(plain_spelling(word) or word for word in words)


def _unlabelled_copies(
    sentences: Iterable[Sentence], mentions: Iterable[tuple[str, ...]]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Only of what looks like a name: one stray label on a common word would report all its uses."""
    tree: dict = {}
    for words in mentions:
        if len(words) <= _LONGEST_SOUGHT and all(words) and _looks_like_a_name(words):
            node = tree
            for word in words:
                node = node.setdefault(word, {})
            node[_NAME_ENDS] = words
    for sentence in sentences:
        free: list[str | None] = [word or None for word in _spelling(sentence.tokens)]
        for span in sentence.spans:
            free[span.start : span.end] = [None] * (span.end - span.start)
        for start in (position for position, word in enumerate(free) if word in tree):
            node = tree
            for end, next_word in enumerate(free[start : start + _LONGEST_SOUGHT], start + 1):
                if next_word not in node:
                    break
                node = node[next_word]
                if _NAME_ENDS in node and end > 1:  # a sentence's first word has its capital anyway
                    yield node[_NAME_ENDS], _place(sentence)


def _looks_like_a_name(words: Sequence[str]) -> bool:
    letters = "".join(filter(str.isalpha, "".join(words)))
    return len(letters) > 1 and not letters.islower()


class Quotes(NamedTuple):
    """The mention and place of each quoted name, by where its quotation marks are."""

    inside: list[tuple[str, str]]
    outside: list[tuple[str, str]]


def quoted_mentions(sentences: Iterable[Sentence]) -> Quotes:
    quotes = Quotes([], [])
    for sentence in sentences:
        for span in sentence.spans:
            if _opens_quote(sentence.tokens[span.start]):
                quotes.inside.append((sentence.mention(span), _place(sentence)))
            elif _stands_between_quotes(span, sentence.tokens):
                quotes.outside.append((sentence.mention(span), _place(sentence)))
    return quotes


def _opens_quote(word: str) -> bool:
    """Two apostrophes before a name are Wikipedia's markup for italics."""
    return word[:1] in QUOTES and not word.startswith("''")


def _stands_between_quotes(span: Span, words: Sequence[str]) -> bool:
    if span.start == 0 or span.end == len(words):
        return False
    before, after = words[span.start - 1], words[span.end]
    return _opens_quote(before) and QUOTES.issuperset(before) and after[:1] in QUOTES


def shared_sentences(parts: Mapping[Part, Iterable[Sentence]]) -> dict[tuple[Part, Part], list[tuple[str, str]]]:
    """For each pair of parts, where each distinct sentence that they share first stands in the one and in the other.

    Sentences are compared by their letters, as when test sentences are kept out of training.
    """
    first_places: dict[str, dict[Part, str]] = defaultdict(dict)
    for part, sentences in parts.items():
        for sentence in sentences:
            if letters := letters_only(sentence.tokens):
                first_places[letters].setdefault(part, _place(sentence))
    shared: dict[tuple[Part, Part], list[tuple[str, str]]] = defaultdict(list)
    for places in first_places.values():
        for one, other in combinations(places, 2):
            shared[one, other].append((places[one], places[other]))
    return dict(shared)
