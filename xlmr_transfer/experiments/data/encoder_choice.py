"""Which pretrained encoder to fine-tune, from how well each one's vocabulary fits the recipients' text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from unicodedata import normalize

import regex
from tokenizers import Tokenizer

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.texts import read_unlabelled
from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings.run import LABSE, XLM_R
from xlmr_transfer.hub.model_files import model_file

# LaBSE's vocabulary is twice as large, so it needs about a tenth fewer pieces even in a language that both know well.
_MUCH_FEWER = 0.85
_SENTENCES = 500
_UNKNOWN_PIECES = ("<unk>", "[UNK]")


def choose_encoder(texts: Mapping[str, Sequence[Words]]) -> tuple[str, str]:
    """For these languages, each with any text that the run has: the encoder, and a sentence on why."""
    samples = {lang: sample for lang, text in texts.items() if (sample := _spread(text or _news_in(lang)))}
    if not samples:
        return XLM_R, f"The encoder is {XLM_R}: there is no text of a recipient to choose another by."
    try:
        usual, rival = (_pieces_per_word(name, samples) for name in (XLM_R, LABSE))
    except UserError:
        return XLM_R, f"The encoder is {XLM_R}: {LABSE} could not be opened to compare them."
    chosen = LABSE if rival < _MUCH_FEWER * usual else XLM_R
    return chosen, (
        f"The encoder is {chosen}. A word of {', '.join(samples)} takes {usual:.2f} pieces in XLM-R and {rival:.2f} in "
        f"LaBSE, which is chosen where it saves over {1 - _MUCH_FEWER:.0%}."
    )


def _news_in(lang: str) -> list[Words]:
    with suppress(UserError):  # NTREX lacks the language, or cannot be downloaded
        return [row.tokens for row in read_unlabelled(CorpusName("ntrex", lang), "utf-8")]
    return []


def _spread(text: Sequence[Words]) -> list[str]:
    """Words of letters, from all over the text: numbers and punctuation belong to no language."""
    rows = text[:: 1 + len(text) // _SENTENCES]
    return [_unmarked(word) for words in rows for word in words if any(map(str.isalpha, word))]


def _unmarked(word: str) -> str:
    """Yoruba's tone marks break words apart in both vocabularies, which hides that only one knows the language."""
    return normalize("NFC", regex.sub(r"(?<=\p{Latin})\p{M}+", "", normalize("NFD", word)))


def _pieces_per_word(encoder: str, samples: Mapping[str, list[str]]) -> float:
    """As a mean over the languages. A word that it cannot spell counts as a piece for each letter."""
    tokenizer = Tokenizer.from_file(str(model_file(encoder, "tokenizer.json")))
    tokenizer.no_padding()
    means = []
    for words in samples.values():
        spelt = zip(words, tokenizer.encode_batch(words, add_special_tokens=False), strict=True)
        means.append(fmean(len(word if {*found.tokens} & {*_UNKNOWN_PIECES} else found.ids) for word, found in spelt))
    return fmean(means)
