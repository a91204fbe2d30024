"""Each surgical method as a step of a chain. No vector is computed until an edit is missing from the cache."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from xlmr_transfer.experiments.data import digest
from xlmr_transfer.experiments.models import Edited, Model
from xlmr_transfer.experiments.settings import TransferConfig
from xlmr_transfer.experiments.surgery_inputs import SurgeryInputs, lexicon_digest
from xlmr_transfer.experiments.transfer_data import Language, TransferData
from xlmr_transfer.lexical.cognates import induce_cognates
from xlmr_transfer.lexical.lexicon import Lexicon
from xlmr_transfer.surgery.cognates import cognate_edits, coverage, similar
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.guarded import guarded_edits
from xlmr_transfer.surgery.vocabulary import LanguageText, Vocabulary, merged
from xlmr_transfer.surgery.wechsel import wechsel_edits

# Given a recipient's text and the rows that are set already: its edits, and a remark on them.
Method = Callable[[LanguageText, set[int]], tuple[list[Edit], str]]


class Surgeon:
    def __init__(self, config: TransferConfig, data: TransferData) -> None:
        self.config, self.inputs = config, SurgeryInputs(config, data)
        self._donor_digest = digest(sentence for donor in data.donors for sentence in donor.text)

    def cognates(self, model: Model, recipient: Language) -> Model:
        config, listed = self.config, self.inputs.lexicons.get(recipient.code)

        def method(text: LanguageText, already_set: set[int]) -> tuple[list[Edit], str]:
            lexicon = listed or self._induce(text)
            untouchable = already_set.union(*(donor.vocabulary.rows for donor in self.inputs.donors))
            edits = cognate_edits(text, lexicon, untouchable=untouchable, count_above=config.cognate_count)
            if config.cognate_cosine is not None:
                edits = similar(edits, self.inputs.embeddings.matrix, config.cognate_cosine)
            covered, replaced = coverage(text, lexicon, edits)
            return edits, (
                f"M1 in {text.lang}: {covered:.0%} of running words have {'a listed' if listed else 'an induced'} "
                f"cognate, and {replaced:.0%} are one of the {len(edits):,} pieces replaced."
            )

        settings = [lexicon_digest(listed), config.cognate_count, config.cognate_cosine]
        return self._step("cognates", settings, method, model, recipient)

    def wechsel(self, model: Model, recipient: Language, k: int | None = None, *, at_random: bool = False) -> Model:
        """`at_random` deals the donor's vectors out anew: the same pieces get the same weights, on other rows."""
        k = k or self.config.neighbours
        method = self._by_neighbours(wechsel_edits, k, at_random=at_random)
        return self._step("random" if at_random else "wechsel", [k, self.config.temperature], method, model, recipient)

    def guarded(self, model: Model, recipient: Language, strength: float) -> Model:
        k = self.config.neighbours
        method = self._by_neighbours(partial(guarded_edits, strength=strength), k)
        return self._step("guarded", [k, self.config.temperature, strength], method, model, recipient)

    def _by_neighbours(self, edits_of: Callable[..., list[Edit]], k: int, *, at_random: bool = False) -> Method:
        def method(text: LanguageText, already_set: set[int]) -> tuple[list[Edit], str]:
            if not self.inputs.has_vectors(text):
                return [], ""
            donor, vectors = self._donor_space
            vectors = np.random.default_rng(0).permutation(vectors) if at_random else vectors
            own = text.vocabulary, self.inputs.piece_vectors(text)
            return edits_of(donor, vectors, *own, already_set=already_set, k=k, temperature=self.config.temperature), ""

        return method

    def _step(self, name: str, settings: list[Any], method: Method, model: Model, recipient: Language) -> Model:
        if not recipient.text:
            self.inputs.data.remark(f"There is no {recipient.code} text, so it has no edits. See --unlabelled.")
            return model
        text, space = self.inputs.recipients[recipient.code], self.inputs.space_identity
        identity = [name, space, *settings, self._donor_digest, recipient.code, digest(recipient.text)]
        return Edited(model, f"{name}: editing {recipient.code}", identity, lambda rows: method(text, rows))

    @cached_property
    def _donor_space(self) -> tuple[Vocabulary, np.ndarray]:
        return merged([(text.vocabulary, self.inputs.piece_vectors(text)) for text in self.inputs.donors])

    def _induce(self, text: LanguageText) -> Lexicon:
        if not self.inputs.has_vectors(text):
            return {}
        return induce_cognates(*self._words(text), *self._donor_words)

    @cached_property
    def _donor_words(self) -> tuple[list[str], np.ndarray]:
        return self._words(self.inputs.donors[0])

    def _words(self, text: LanguageText) -> tuple[list[str], np.ndarray]:
        return list(text.headwords), self.inputs.space.word_vectors(text, list(text.headwords.values()))
