"""Words to pieces."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import regex

from xlmr_transfer.text.words import join_words, plain_spelling, spaces_before

Words = Sequence[str]
# For each word of a sentence, the ids of its pieces.
WordPieces = list[list[int]]

# Room for any real word; the rest of a longer string would only crowd its context out of the window.
MAX_PIECES_PER_WORD = 32
_MAX_CHARACTERS_PER_WORD = 8 * MAX_PIECES_PER_WORD


class PieceSplitter:
    """Runs a fast tokenizer so that every word gets a piece and no text becomes a special piece."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._specials = regex.compile(r"\L<specials>", specials=tokenizer.all_special_tokens)
        # The normaliser can still make one, out of `＜s＞`, and so can running text, out of `[ SEP ]`.
        self._unknown_for = dict.fromkeys(tokenizer.all_special_ids, tokenizer.unk_token_id)
        frame = tokenizer("a", return_special_tokens_mask=True)
        is_special = frame["special_tokens_mask"]
        self.prefix: list[int] = frame["input_ids"][: is_special.index(0)]
        self.suffix: list[int] = frame["input_ids"][len(is_special) - is_special[::-1].index(0) :]

    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        """The pieces of each word.

        `as_running_text` closes the spaces around punctuation, as the stock pipeline meets it. A piece
        may then cover two marks, and one of them is left with none.
        """
        joined = [
            join_words(
                [self._spelling(word) for word in words],
                spaces_before(words) if as_running_text else [True] * len(words),
            )
            for words in sentences
        ]
        if not joined:
            return []
        batch = self.tokenizer(
            [text for text, _ in joined], add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        filler = [] if as_running_text else [self.tokenizer.unk_token_id]
        split = []
        for (_, words), ids, offsets in zip(joined, batch["input_ids"], batch["offset_mapping"], strict=True):
            ends = [end for _, end in words]
            pieces: WordPieces = [[] for _ in words]
            for piece, (start, end) in zip(ids, offsets, strict=True):
                # By its last character, so that a piece which is only a space goes with the next word.
                owner = bisect_left(ends, max(end, start + 1))
                if owner < len(pieces):
                    pieces[owner].append(self._unknown_for.get(piece, piece))
            split.append([word[:MAX_PIECES_PER_WORD] or filler for word in pieces])
        return split

    def split_each(self, words: Words) -> WordPieces:
        """The pieces of each word, read alone."""
        return [pieces for (pieces,) in self.split([[word] for word in words])]

    def _spelling(self, word: str) -> str:
        # XLM-R's vocabulary holds `<s>` as a plain piece too, so `split_special_tokens` is not enough.
        plain = plain_spelling(word[:_MAX_CHARACTERS_PER_WORD])
        return self._specials.sub(lambda match: f"{match[0][0]} {match[0][1:]}", plain)
