"""Sentence breaks. Where one is in doubt there is none: a break inside a name costs more than a long sentence."""

from collections.abc import Iterator

import regex

from xlmr_transfer.text.words import split_words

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
_STOP = regex.compile(r"[.!?…。！？।؟]+")
_TRAILER = regex.compile(r"""["'»«”“’)\]]""")
_STARTER = regex.compile(r"""[\p{Lu}\p{Lt}\p{Lo}"«»„“(\[\p{Pd}]""")
_INITIAL_OR_ORDINAL = regex.compile(r"\p{L}\p{M}*|Дж|Dž|Ch|Sz|Th|\d{1,2}|[IVX]+")

# Text with no stops is broken after this many words, so that memory stays flat: where it can, outside any name.
_LONG = 2000


def _is_abbreviation(word: str) -> bool:
    return word.lower() in _ABBREVIATIONS or bool(_INITIAL_OR_ORDINAL.fullmatch(word))


def split_sentences(text: str) -> Iterator[list[tuple[int, int]]]:
    """The offsets of each sentence's words. A line end always ends a sentence."""
    sentence: list[tuple[int, int]] = []
    previous, stopped = "", False
    for start, end in split_words(text):
        word = text[start:end]
        gap = text[sentence[-1][1] : start] if sentence else ""
        overlong = len(sentence) >= (_LONG if previous.islower() and word.islower() else 2 * _LONG)
        if "\n" in gap or "\r" in gap or (stopped and gap and _STARTER.match(word)) or overlong:
            yield sentence
            sentence = []
        if _STOP.fullmatch(word):
            stopped = word != "." or not _is_abbreviation(previous)
        else:
            stopped = stopped and not gap and bool(_TRAILER.fullmatch(word))
        sentence.append((start, end))
        previous = word
    if sentence:
        yield sentence
