"""What the surgical methods draw on: each language's text, its lexicon into the donor's, and the static space."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from xlmr_transfer.corpora.parts import Part, digest
from xlmr_transfer.digests import file_digest, json_digest
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.experiments.chain.plans import Edited, Plan
from xlmr_transfer.experiments.data.transfer import Language, TransferData
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.hub.model_files import revision
from xlmr_transfer.hub.pretrained import load_tokenizer
from xlmr_transfer.lexical.lexicon import Lexicon, Lexicons, lexicon_licences
from xlmr_transfer.lexical.static_vectors import StaticVectors
from xlmr_transfer.lexical.vector_files import VectorFiles, vector_files
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.surgery.spaces import EmbeddingSpace, EncoderSpace, StaticSpace
from xlmr_transfer.surgery.vocabulary import LanguageText, merged
from xlmr_transfer.surgery.word_space import WordSpace

_TRAINED_SIZE = 100  # a run's own text is too short to fill fastText's usual 300 dimensions

# Given a recipient's text and the rows that are set already: its edits, and a remark on them.
Choose = Callable[[LanguageText, set[int]], tuple[list[Edit], str]]


class Surgeon:
    """Files are found, fetched and digested at once, so that a fault shows before training. Vectors wait."""

    def __init__(self, bench: Bench[TransferData]) -> None:
        self.config, self.data = config, data = bench.data.config, bench.data
        splitter = PieceSplitter.of(load_tokenizer(config.model))

        def text_of(language: Language) -> LanguageText:
            return LanguageText(language.code, [sentence.tokens for sentence in language.text], splitter)

        self.donors = list(map(text_of, data.donors))
        self.recipients = {language.code: text_of(language) for language in data.recipients}
        self.embeddings = EmbeddingSpace(config.model)
        self._lacking: tuple[str, ...] = ()
        self.space, self.space_identity = self._open_space()
        self._piece_vectors = cache(self.space.piece_vectors)
        self._donor_digest = digest(sentence for donor in data.donors for sentence in donor.text)

    def surgery(self, name: str, settings: Any, choose: Choose) -> Callable[[Plan, Language], Plan]:
        """A step of a chain. `settings` is all else that its edits depend on, and they are made only if not cached."""

        def step(model: Plan, recipient: Language) -> Plan:
            if not recipient.text:
                self.data.remark(f"There is no {recipient.code} text, so it has no edits. See --unlabelled.")
                return model
            identity = [name, self.space_identity, settings, self._donor_digest, recipient.code, digest(recipient.text)]
            text = self.recipients[recipient.code]
            return Edited(model, f"{name}: editing {recipient.code}", identity, lambda rows: choose(text, rows))

        return step

    def by_neighbours(self, name: str, edits_of: Callable, **options: float) -> Callable[[Plan, Language], Plan]:
        """A step whose edits come from each piece's nearest donor pieces in the static space."""
        options["temperature"] = self.config.temperature

        def choose(text: LanguageText, already_set: set[int]) -> tuple[list[Edit], str]:
            if not self.has_vectors(text):
                return [], ""
            donors = merged([(donor.vocabulary, self._piece_vectors(donor)) for donor in self.donors])
            return edits_of(*donors, text.vocabulary, self._piece_vectors(text), already_set=already_set, **options), ""

        return self.surgery(name, options, choose)

    @cached_property
    def lexicons(self) -> dict[str, Lexicon]:
        """Into the first donor's language, for each language that has one."""
        named = Lexicons(self.config.lexicons, self.config.encoding)
        licence = strictest(lexicon_licences(self.config.lexicons))
        found = {}
        for text in [*self.donors[1:], *self.recipients.values()]:
            if lexicon := named.find(text.lang, self.donors[0].lang):
                found[text.lang] = lexicon
                self._describe("lexicon", text.lang, licence, len(lexicon))
        return found

    def has_vectors(self, text: LanguageText) -> bool:
        return text.lang not in self._lacking and bool(text.counts)

    def _open_space(self) -> tuple[StaticSpace, Any]:
        """With all but the languages' text that its vectors depend on."""
        config, name = self.config, self.config.vectors
        if name == "own":
            return self.embeddings, name
        if name == "fasttext":
            return self._word_space(name, self._train_vectors, aligned=False)
        if (files := vector_files(name, aligned=config.aligned_vectors)) is None:
            return EncoderSpace(name), revision(name)
        return self._file_space(files)

    def _file_space(self, files: VectorFiles) -> tuple[StaticSpace, Any]:
        from xlmr_transfer.lexical.fasttext import read_fasttext  # gensim is slow to import

        limit, paths = self.config.vector_words, {}
        self._lacking = tuple(lang for lang in files.lacks if lang in self.recipients)
        for text in [*self.donors, *self.recipients.values()]:
            if text.lang in self._lacking:
                self.data.remark(f"{self.config.vectors} has no {text.lang} vectors, so none were used for it.")
            elif text.counts:
                paths[text.lang] = files.path(text.lang)
                self._describe("vectors", text.lang, files.licence, 0)
        identity = [limit, {lang: file_digest(path) for lang, path in paths.items()}]
        return self._word_space(identity, lambda text: read_fasttext(paths[text.lang], limit), aligned=files.aligned)

    def _word_space(
        self, identity: Any, load: Callable[[LanguageText], StaticVectors], *, aligned: bool
    ) -> tuple[StaticSpace, Any]:
        if aligned:
            return WordSpace(load, None, {}), identity
        return WordSpace(load, self.donors[0], self.lexicons), [identity, json_digest([self.lexicons])]

    def _train_vectors(self, text: LanguageText) -> StaticVectors:
        from xlmr_transfer.lexical.fasttext import train_fasttext

        return train_fasttext(text.sentences, _TRAINED_SIZE)

    def _describe(self, role: str, lang: str, licence: str, words: int) -> None:
        self.data.described.append(Part(role, lang, [], licence).describe(role) | {"words": words, "sentences": None})
