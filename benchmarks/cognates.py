"""How often an induced cognate is a word's dictionary translation. The peers are spelling alone and vectors alone.

The candidates are all the words of a language's NTREX text and of 24,000 words of SlavicNER, and a dictionary pair
counts if both its words are among them. No pair is a seed, and no setting was chosen on them.

XLMR_TRANSFER_DATA=DIR python benchmarks/cognates.py > results/cognates.json
"""

import json
from collections import defaultdict

import numpy as np

from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.corpora.texts import read_unlabelled
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.experiments.settings.run import XLM_R
from xlmr_transfer.hub.pretrained import load_tokenizer
from xlmr_transfer.lexical.cognates import induce_cognates
from xlmr_transfer.lexical.lexicon import PANSLAVONIC, headword, read_pairs
from xlmr_transfer.surgery.spaces import EncoderSpace
from xlmr_transfer.surgery.vocabulary import LanguageText

DEFAULTS = TransferConfig()
LABELLED_WORDS = 24_000
VARIANTS = {
    "induced": {},
    "with_no_threshold": {"least_score": -1},
    "spelling_alone": {"spelling_weight": 1, "least_score": -1},
    "vectors_alone": {"spelling_weight": 0, "least_score": -1},
}


def words_and_vectors(lang: str, space: EncoderSpace, splitter: PieceSplitter) -> tuple[list[str], np.ndarray]:
    news, labelled = (read_unlabelled(CorpusName(source, lang), "utf-8") for source in ("ntrex", "slavicner"))
    text = LanguageText(lang, [row.tokens for row in news + sample(labelled, LABELLED_WORDS, seed=0)], splitter)
    return list(text.headwords), space.word_vectors(text, list(text.headwords.values()))


def measure(pairs: list[tuple[str, str]], source: tuple, target: tuple, **options: float) -> dict[str, float]:
    rows, candidates = {word: row for row, word in enumerate(source[0])}, set(target[0])
    gold = defaultdict(set)
    for word, translation in (map(headword, pair) for pair in pairs):
        if word in rows and translation in candidates:
            gold[word].add(translation)
    induced = induce_cognates(list(gold), source[1][[rows[word] for word in gold]], *target, **options)
    right = sum(found in gold[word] for word, (found,) in induced.items())
    return {"words": len(gold), "answered": len(induced), "right": right}


def main() -> None:
    space, splitter = EncoderSpace(DEFAULTS.vectors), PieceSplitter.of(load_tokenizer(XLM_R))
    measured = {}
    for languages in ("bg-pl", "ru-uk"):
        sides = [words_and_vectors(lang, space, splitter) for lang in languages.split("-")]
        for split in ("train", "test"):
            pairs = read_pairs(PANSLAVONIC.file(f"data/{languages}-{split}.dic"))
            measured[f"{languages} {split}"] = {name: measure(pairs, *sides, **how) for name, how in VARIANTS.items()}
    print(json.dumps(measured, indent=1))


if __name__ == "__main__":
    main()
