"""Which pieces of a shared vocabulary a language uses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xlmr_transfer.encoding.pieces import PieceSplitter


@dataclass(frozen=True)
class Vocabulary:
    """The pieces of one language's text that surgery may touch: no special piece, digit or punctuation."""

    lang: str
    rows: list[int]
    pieces: list[str]
    spellings: list[str]

    @classmethod
    def of(cls, lang: str, sentences: Iterable[Sequence[str]], splitter: PieceSplitter) -> "Vocabulary":
        words = Counter(word for sentence in sentences for word in sentence)
        tokenizer = splitter.tokenizer
        used = {row for (pieces,) in splitter.split([[word] for word in words]) for row in pieces}
        spelled = {
            row: tokenizer.decode([row]).strip().removeprefix("##")
            for row in sorted(used - set(tokenizer.all_special_ids))
        }
        rows = [row for row, spelling in spelled.items() if _is_letters(spelling)]
        return cls(lang, rows, tokenizer.convert_ids_to_tokens(rows), [spelled[row] for row in rows])


def _is_letters(spelling: str) -> bool:
    return any(map(str.isalpha, spelling)) and not any(map(str.isdigit, spelling))
