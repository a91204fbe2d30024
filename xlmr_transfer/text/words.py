"""Words with their offsets, and the spelling of a word that a model sees."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from xlmr_transfer.text.quotes import CLOSING, DOUBLE, EITHER_SIDE, OPENING

# Soft hyphens, joiners, direction marks, variation selectors and the like.
_UNSEEN = r"\p{Cf}\p{Default_Ignorable_Code_Point}"
_LETTER = r"[[\p{L}\p{N}\p{M}_]--[\p{Han}\p{Hiragana}\p{Default_Ignorable_Code_Point}]]"
# The quotation marks that Unicode allows inside a word, and the accents that people type for them.
_APOSTROPHE = r"[[\p{Quotation_Mark}&&[\p{Word_Break=MidNumLet}\p{Word_Break=Single_Quote}]]`´]"
_HYPHEN = r"[\p{Hyphen}&&\p{Pd}]"
_WORD = regex.compile(
    rf"""
    (?=\S) (?:
      https?://[^\s<>{"".join(sorted(DOUBLE))}]*[\w/]
    # A prefix before a name, as in anti-Trump and Zulu's u-Ayanda.
    | \p{{Ll}}[\p{{Ll}}\p{{M}}]*+ (?={_HYPHEN}\p{{Lu}}) (?![\w.+%-]{{0,62}}@)
    | {_LETTER}+ (?: (?=\S)
        (?: [{_UNSEEN}]+
          | {_HYPHEN} | {_APOSTROPHE}(?!s\b) | &        # Bielsko-Biała, Кам'янець, AT&T
          | (?:[.+%][\w.+%-]{{0,62}})?@(?:[\w-]+\.)+    # the rest of an e-mail address
          | (?<=\d)[.,:](?=\d)                          # 1,5 and 12:30
          | (?<=\w\w)[.@](?=[a-z]{{2}})                 # Onet.pl
          | (?<=\p{{L}})[\p{{Word_Break=MidLetter}}--\p{{Terminal_Punctuation}}]  # Catalan's l·l
        ) {_LETTER}+
      )*
    | (?<=\p{{L}}){_APOSTROPHE}s\b                      # the English possessive is no part of a name
    | \.{{2,}} | ፡፡                                     # Amharic's full stop is often typed as two word spaces
    | (?![{_UNSEEN}\p{{Cc}}]) \X
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_INVISIBLE = regex.compile(rf"[{_UNSEEN}\p{{Cc}}--\s]", regex.VERSION1)
# Only marks that NFC leaves loose on a Cyrillic letter: Macedonian ѓ and Bulgarian ѝ are letters.
_STRESS = regex.compile(r"(?<=\p{Cyrillic})[\u0300\u0301]")
_INNER_APOSTROPHE = regex.compile(rf"(?<=\p{{L}})[{_APOSTROPHE}ʼ](?=\p{{L}})", regex.VERSION1)
_PLAIN = regex.compile(r"[!-_a-zÀ-žЀ-џҐґ]+")  # as most words are, with nothing to take off
_OPENERS = OPENING | frozenset("([{‚")
_CLOSERS = CLOSING | frozenset(")]}.,:;!?…%")


def split_words(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each word or punctuation mark."""
    return (match.span() for match in _WORD.finditer(text))


def plain_spelling(word: str) -> str:
    """The word without what only obscures it: stress marks, invisible characters, NFD, odd apostrophes."""
    if _PLAIN.fullmatch(word):
        return word
    word = unicodedata.normalize("NFC", _INVISIBLE.sub("", word))
    return _INNER_APOSTROPHE.sub("'", _STRESS.sub("", word)).replace("‑", "-").replace("‐", "-").strip()


def letters_only(words: Sequence[str]) -> str:
    """What two copies of a sentence share, whatever their case, spacing and punctuation."""
    plain = unicodedata.normalize("NFC", "".join(words)).replace("ʼ", "")
    return "".join(filter(str.isalpha, plain.casefold()))


def spaces_before(words: Sequence[str]) -> list[bool]:
    """Where running text would have a space: not before closing punctuation, nor after opening."""
    spaces = []
    quoting, after_opener = False, True
    for word in words:
        opens = word in _OPENERS or (word in EITHER_SIDE and not quoting)
        closes = word in _CLOSERS or (word in EITHER_SIDE and quoting)
        if word in DOUBLE:
            quoting = opens
        spaces.append(not (after_opener or closes))
        after_opener = opens
    return spaces


def join_words(words: Sequence[str], spaces: Sequence[bool]) -> tuple[str, list[tuple[int, int]]]:
    """One string, and the offsets of the words in it."""
    offsets, end = [], 0
    for word, space in zip(words, spaces, strict=True):
        offsets.append((end + space, end := end + space + len(word)))
    return "".join(" " * space + word for word, space in zip(words, spaces, strict=True)), offsets
