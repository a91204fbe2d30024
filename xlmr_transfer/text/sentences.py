"""Sentence breaks. Where one is in doubt there is none: a break inside a name costs more than a long sentence."""

from collections.abc import Iterator

import regex

from xlmr_transfer.text.quotes import QUOTES, characters
from xlmr_transfer.text.words import split_words
from xlmr_transfer.text.wrapping import wraps

# Abbreviations that come before a name. Initials, `г.` and the like are covered as single letters.
_ABBREVIATIONS = frozenset(
    """
    al abp bp doc dr gen gm hab im inż kard kpt ks marsz mgr mjr np os pl płk por pos pow ppłk prof red sen
    st św śp tzw ul wlk woj ws
    bc ing judr mj mudr nám např phdr plk resp rndr sv tj tzv
    dipl ga gosp mag mons npr oz
    акад ал ап бул вул гг ген гл гр дер доц ім им инж км кн ком куп обл оз пас пер пл пос пр прасп просп
    проф ред респ св свв см смт ср ст тов ул
    capt co col corp dept ft gov inc jr lt ltd messrs mr mrs ms mt rep rev sgt sr vs
    bzw ca hr nr dña sra srta
    """.split()  # noqa: SIM905
)
_STOPS = characters(r"[\p{Sentence_Terminal}…]") | {"፡፡"}
# These also stand inside numbers and names, so they end a sentence only before a space.
_WEAK_STOPS = characters(r"[\p{Sentence_Break=ATerm}!?…]")
_TRAILERS = QUOTES | characters(r"\p{Pe}")
_STARTER = regex.compile(
    r"[\p{Sentence_Break=Upper}\p{Sentence_Break=OLetter}\p{Ps}\p{Pd}[\p{Quotation_Mark}--[”’]]]", regex.VERSION1
)
_INITIAL_OR_ORDINAL = regex.compile(r"\p{L}\p{M}*|Дж|Dž|Ch|Sz|Th|\d{1,2}|[IVX]+")

# Text with no stops is broken after this many words, so that memory stays flat: where it can, outside any name.
_LONG = 2000


def _is_abbreviation(word: str) -> bool:
    return word.lower() in _ABBREVIATIONS or bool(_INITIAL_OR_ORDINAL.fullmatch(word))


def split_sentences(text: str) -> Iterator[list[tuple[int, int]]]:
    """The offsets of each sentence's words. A line end ends a sentence, unless it only wraps a paragraph."""
    wrapped = wraps(text) if "\n" in text else ()
    sentence: list[tuple[int, int]] = []
    previous, previous_end, stop = "", 0, ""
    for start, end in split_words(text):
        word, gap = text[start:end], text[previous_end:start]
        if "\n" in gap or "\r" in gap:
            is_new = bool(stop) or text.find("\n", previous_end, start) not in wrapped or len(sentence) >= 2 * _LONG
        elif stop and (gap or (stop not in _WEAK_STOPS and word[0].isalpha())) and _STARTER.match(word):
            is_new = True
        else:
            is_new = len(sentence) >= _LONG and (len(sentence) >= 2 * _LONG or (previous.islower() and word.islower()))
        if is_new and sentence:
            yield sentence
            sentence = []
        if word in _STOPS or word[0] == ".":
            stop = "" if word == "." and _is_abbreviation(previous) else word[0]
        elif stop and (gap or word not in _TRAILERS):
            stop = ""
        sentence.append((start, end))
        previous, previous_end = word, end
    if sentence:
        yield sentence
