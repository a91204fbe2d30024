"""Words to pieces."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import regex

from xlmr_transfer.encoding.casing import is_in_one_case, with_usual_case
from xlmr_transfer.text.words import join_words, plain_spelling, spaces_before

Words = Sequence[str]
# For each word of a sentence, the ids of its pieces.
WordPieces = list[list[int]]

# Room for any real word; the rest of a longer string would only crowd its context out of the window.
MAX_PIECES_PER_WORD = 32
_MAX_CHARACTERS_PER_WORD = 8 * MAX_PIECES_PER_WORD
# Longer than nearly every sentence, and half of what BERT-like models allow: attention stays cheap.
_WIDEST_WINDOW = 256
_REMEMBERED_WORDS = 100_000  # looking a word up is many times faster than splitting it


class PieceSplitter:
    """Runs a fast tokenizer so that every word gets a piece and no text becomes a special piece."""

    def __init__(self, tokenizer: Any, unknown: str | None) -> None:
        """From a tokenizer of the `tokenizers` library, and the name of its unknown piece."""
        self.tokenizer, self.unknown = tokenizer, tokenizer.token_to_id(unknown or "") or 0
        specials = {row: piece.content for row, piece in tokenizer.get_added_tokens_decoder().items() if piece.special}
        self._specials = regex.compile(r"\L<specials>", specials=specials.values())
        # The normaliser can still make one, out of `＜s＞`, and so can running text, out of `[ SEP ]`.
        self.unknown_for = dict.fromkeys(specials, self.unknown)
        self._known: dict[str, list[int]] = {}
        tokenizer.no_truncation()
        tokenizer.no_padding()
        frame = tokenizer.encode("a")
        self.is_cased = frame.ids != tokenizer.encode("A").ids
        is_special = frame.special_tokens_mask
        self.prefix: list[int] = frame.ids[: is_special.index(0)]
        self.suffix: list[int] = frame.ids[len(is_special) - is_special[::-1].index(0) :]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_known": {}}  # `datasets` names its caches for the pickle

    @classmethod
    def of(cls, tokenizer: Any) -> "PieceSplitter":
        """From a tokenizer of transformers."""
        return cls(tokenizer.backend_tokenizer, tokenizer.unk_token)

    def window_width(self, config: Mapping[str, Any]) -> int:
        """How many pieces of text fit in one reading by a model of this configuration."""
        positions = config.get("max_position_embeddings", _WIDEST_WINDOW) - 2  # RoBERTa wastes two
        return min(_WIDEST_WINDOW, positions) - len(self.prefix) - len(self.suffix)

    def frame(self, windows: Sequence[Sequence[int]]) -> tuple[list[list[int]], list[bool]]:
        """Each window between the special pieces; and for all their pieces, end to end, which are the text's."""
        before, after = [False] * len(self.prefix), [False] * len(self.suffix)
        is_text = [flag for window in windows for flag in before + [True] * len(window) + after]
        return [[*self.prefix, *window, *self.suffix] for window in windows], is_text

    def for_tagging(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        """As `split`, but a sentence in one case is read with its usual capitals."""
        guessed = [self.is_cased and is_in_one_case(words) for words in sentences]
        written = [words for words, is_guessed in zip(sentences, guessed, strict=True) if not is_guessed]
        as_written = iter(self.split(written, as_running_text=as_running_text))
        return [
            with_usual_case(words, self.split_each) if is_guessed else next(as_written)
            for words, is_guessed in zip(sentences, guessed, strict=True)
        ]

    def split(self, sentences: Sequence[Words], *, as_running_text: bool = False) -> list[WordPieces]:
        """The pieces of each word. The lists are shared, and not to be changed.

        `as_running_text` closes the spaces around punctuation, as the stock pipeline meets it. A piece
        may then cover two marks, and one of them is left with none.
        """
        if as_running_text:
            return self._encode(sentences, list(map(spaces_before, sentences)))
        if len(known := self._known) > _REMEMBERED_WORDS:
            known = self._known = {}
        new = [word for word in dict.fromkeys(chain.from_iterable(sentences)) if word not in known]
        # After a space, a word has the same pieces among any others.
        groups = [new[first : first + _WIDEST_WINDOW] for first in range(0, len(new), _WIDEST_WINDOW)]
        found = chain.from_iterable(self._encode(groups, [[True] * len(group) for group in groups]))
        known.update(zip(new, (pieces or [self.unknown] for pieces in found), strict=True))
        return [[known[word] for word in words] for words in sentences]

    def split_each(self, words: Words) -> WordPieces:
        return self.split([words])[0]

    def _encode(self, sentences: Sequence[Words], spaces: Sequence[Sequence[bool]]) -> list[WordPieces]:
        joined = list(map(join_words, (list(map(self._spelling, words)) for words in sentences), spaces))
        encodings = self.tokenizer.encode_batch([text for text, _ in joined], add_special_tokens=False)
        split = []
        for (_, words), encoding in zip(joined, encodings, strict=True):
            ends = [end for _, end in words]
            pieces: WordPieces = [[] for _ in words]
            for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
                # By its last character, so that a piece which is only a space goes with the next word.
                owner = bisect_left(ends, max(end, start + 1))
                if owner < len(pieces):
                    pieces[owner].append(self.unknown_for.get(piece, piece))
            split.append([word[:MAX_PIECES_PER_WORD] for word in pieces])
        return split

    def _spelling(self, word: str) -> str:
        # XLM-R's vocabulary holds `<s>` as a plain piece too, so `split_special_tokens` is not enough.
        plain = plain_spelling(word[:_MAX_CHARACTERS_PER_WORD])
        return plain if plain.isalpha() else self._specials.sub(lambda match: f"{match[0][0]} {match[0][1:]}", plain)
