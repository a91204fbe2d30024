"""Cognate replacement (M1)."""

from functools import cache

import numpy as np

from xlmr_transfer.digests import json_digest
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import in_turn
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.surgeon import Surgeon
from xlmr_transfer.lexical.cognates import induce_cognates
from xlmr_transfer.surgery.cognates import cognate_edits, coverage, similar
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.vocabulary import LanguageText


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    config, surgeon = bench.data.config, bench.once(Surgeon)

    @cache
    def headwords(text: LanguageText) -> tuple[list[str], np.ndarray]:
        return list(text.headwords), surgeon.space.word_vectors(text, list(text.headwords.values()))

    def choose(text: LanguageText, already_set: set[int]) -> tuple[list[Edit], str]:
        lexicon = listed = surgeon.lexicons.get(text.lang, {})
        if not listed and surgeon.has_vectors(text):
            lexicon = induce_cognates(*headwords(text), *headwords(surgeon.donors[0]))
        untouchable = already_set.union(*(donor.vocabulary.rows for donor in surgeon.donors))
        edits = cognate_edits(text, lexicon, untouchable=untouchable, count_above=config.cognate_count)
        if config.cognate_cosine is not None:
            edits = similar(edits, surgeon.embeddings.matrix, config.cognate_cosine)
        covered, replaced = coverage(text, lexicon, edits)
        return edits, (
            f"M1 in {text.lang}: {covered:.0%} of running words have {'a listed' if listed else 'an induced'} "
            f"cognate, and {replaced:.0%} are one of the {len(edits):,} pieces replaced."
        )

    settings = [json_digest([surgeon.lexicons]), config.cognate_count, config.cognate_cosine]
    return in_turn.plan(bench, arm, surgeon.surgery(arm, settings, choose))
