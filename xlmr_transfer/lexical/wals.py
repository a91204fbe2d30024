"""How alike two languages are, by the World Atlas of Language Structures."""

import csv
from collections import defaultdict
from typing import NamedTuple

from xlmr_transfer.corpora.download import GitHub
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.text.languages import base_language, language_code

WALS = GitHub("wals", "cldf-datasets/wals", "014143f81be70ab2923a009035e03e051f4cc2f6", "cldf")


class Similarity(NamedTuple):
    """One minus the normalised Hamming distance, over the features that both languages have."""

    agreeing: int
    shared: int

    @property
    def value(self) -> float | None:
        return self.agreeing / self.shared if self.shared else None

    def __str__(self) -> str:
        if not self.shared:
            return "no WALS feature to compare"
        return f"{self.agreeing} of {self.shared} WALS features agree"


class Wals:
    def __init__(self) -> None:
        features: dict[str, dict[str, str]] = defaultdict(dict)
        for row in csv.DictReader(read_lines(WALS.file("values.csv"))):
            features[row["Language_ID"]][row["Parameter_ID"]] = row["Value"]
        # A code may also match nearly empty rows of dialects: the fullest row comes last, and stays.
        languages = sorted(
            csv.DictReader(read_lines(WALS.file("languages.csv"))), key=lambda row: len(features[row["ID"]])
        )
        self._features = {
            language_code(code): features[row["ID"]]
            for row in languages
            for code in [row["ISO639P3code"], *row["ISO_codes"].split()]
        }

    def similarity(self, first: str, second: str) -> Similarity:
        ours, theirs = (self._features.get(base_language(lang), {}) for lang in (first, second))
        return Similarity(len(ours.items() & theirs.items()), len(ours.keys() & theirs.keys()))
