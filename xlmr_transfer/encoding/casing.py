"""Giving text in capitals or in lower case its usual capitals back, as far as a vocabulary knows them.

Models find names by their capitals, and a word in capitals falls apart into letters. A vocabulary lists its commonest
pieces first, so it tells that `praha` is more often `Praha`, and `PRAHA` too.
"""

import math
from collections.abc import Callable, Sequence

_COST_OF_A_PIECE = 2.5  # beside the logarithm of its rank
_COST_OF_CAPITALS = 1.0  # short words in capitals are common pieces, but seldom what was meant
# It follows the last word, and recurs so that each window has it. Without it, a model that has learnt from guessed
# capitals trusts real ones less too.
_SIGN_OF_A_GUESS, _WORDS_TO_A_SIGN = "¶¶", 50


def is_in_one_case(words: Sequence[str]) -> bool:
    return (text := "".join(words)).islower() or text.isupper()


def with_usual_case(words: Sequence[str], split: Callable[[Sequence[str]], list[list[int]]]) -> list[list[int]]:
    """The pieces of each word in the case whose pieces are likeliest. A tie goes to lower case."""
    forms = split([form for word in map(str.lower, words) for form in (word, word.title(), word.upper())])
    costs = [sum(math.log(piece + 10) + _COST_OF_A_PIECE for piece in pieces) for pieces in forms]
    costs[2::3] = [cost + _COST_OF_CAPITALS for cost in costs[2::3]]
    chosen = [forms[min(range(first, first + 3), key=costs.__getitem__)] for first in range(0, len(forms), 3)]
    (sign,) = split([_SIGN_OF_A_GUESS])
    chosen[::-_WORDS_TO_A_SIGN] = [pieces + sign for pieces in chosen[::-_WORDS_TO_A_SIGN]]
    return chosen
