"""A tagger on text as people write it, and whether its scores mean what they say.

The development sentences are tagged as they are, in lower case, in capitals and with no diacritics. Scores are
calibrated on two of the three corpora and checked on the third, in turn. MODEL is that of recipes/slavic_best.py.

XLMR_TRANSFER_DATA=DIR python benchmarks/spelling.py MODEL
"""

import json
import sys
from dataclasses import replace
from statistics import fmean

import numpy as np
import regex
from anyascii import anyascii

from xlmr_transfer import Tagger, TransferConfig
from xlmr_transfer.evaluation.calibration import calibrate, outcomes
from xlmr_transfer.evaluation.tables import score_part
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.text.confidence import UNCALIBRATED, score


def without_diacritics(word: str) -> str:
    """As people type it on a plain keyboard. In Cyrillic they leave off only the dots of ё."""
    return regex.sub(r"\p{Latin}\p{M}*", lambda letter: anyascii(letter[0]), word).replace("ё", "е").replace("Ё", "Е")


DATA = {"development": ["slavicner:cs,uk", "uner:ru"], "development_words": 3000, "tests": ["starter:pl"]}
SPELLINGS = {"plain": str, "lower case": str.lower, "capitals": str.upper, "no diacritics": without_diacritics}
BANDS = (0, 0.6, 0.8, 0.95, 1)


def reliability(scored: list[tuple[float, bool]]) -> dict[str, dict[str, float]]:
    scores, right = np.transpose(scored)
    bands = np.digitize(scores, BANDS[1:-1])
    return {
        f"{BANDS[band]} to {BANDS[band + 1]}": {
            "entities": int((bands == band).sum()),
            "mean score": round(scores[bands == band].mean(), 2),
            "right": round(right[bands == band].mean(), 2),
        }
        for band in np.unique(bands)
    }


def main(model: str, spellings: list[str]) -> None:
    tagger = Tagger.from_pretrained(model)
    parts = TransferData(TransferConfig(donors=["starter:pl"], types=tagger.types, **DATA)).development
    f1, seen = {}, {}
    for name in spellings:
        f1[name] = {}
        for part in parts:
            rows = [replace(row, tokens=list(map(SPELLINGS[name], row.tokens)), text=None) for row in part.sentences]
            found = tagger.spans_in(rows, f"{name}: {part.name}")
            f1[name][part.lang] = round(100 * score_part(part, found, tagger.types)[0]["f1"], 1)
            seen.setdefault(part.lang, list(outcomes(part, found, tagger.types)))
        f1[name]["mean"] = round(fmean(f1[name].values()), 1)
    fitted = {lang: calibrate([item for other in seen if other != lang for item in seen[other]]) for lang in seen}
    scores = {
        name: reliability([(score(why, weights[lang]), right) for lang in seen for why, right in seen[lang]])
        for name, weights in {"uncalibrated": dict.fromkeys(seen, UNCALIBRATED), "calibrated": fitted}.items()
    }
    print(json.dumps({"f1": f1, "scores": scores}, indent=1))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] or list(SPELLINGS))
