"""The one tagger: text or words in, entities out, whatever network is behind it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypedDict

import numpy as np
from datasets import Dataset

from xlmr_transfer.corpora.rows import from_dataset
from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.encoding.reading import read_first_pieces
from xlmr_transfer.hub.companions import read_companions, write_companions
from xlmr_transfer.hub.pretrained import load_config
from xlmr_transfer.hub.upload import push_folder, repeat_with
from xlmr_transfer.runtime import Precision, processes
from xlmr_transfer.taggers.bilstm import BiLstmNetwork
from xlmr_transfer.taggers.bilstm_model import BiLstmConfig
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.taggers.onnx import EXPORT_KEY, OnnxNetwork
from xlmr_transfer.text.decoding import as_iob2, decode, type_probabilities
from xlmr_transfer.text.enclosures import paired
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.spans import Offsets, Span, label_names, outermost, to_characters, to_tags, to_words, types_in
from xlmr_transfer.text.words import split_words

# Words read ahead when streaming: enough to form batches of like lengths.
_READ_AHEAD = 8192


class Entity(TypedDict):
    """`start` and `end` count characters of the text as it was given."""

    start: int
    end: int
    type: str
    text: str
    score: float


class _RawSentence(NamedTuple):
    text_number: int
    text: str  # all of the text that the sentence is in
    offsets: Offsets


def _read_ahead(texts: Iterable[str]) -> Iterator[list[_RawSentence]]:
    batch, words = [], 0
    for number, text in enumerate(texts):
        # The empty sentence at the end stands for a text that has no words.
        for offsets in chain(split_sentences(text), [[]]):
            batch.append(_RawSentence(number, text, offsets))
            words += len(offsets) or 1
            if words >= _READ_AHEAD:
                yield batch
                batch, words = [], 0
    yield batch


def _open_network(name: str) -> Network:
    config = load_config(name)
    if hasattr(config, EXPORT_KEY):
        return OnnxNetwork(name)
    return (BiLstmNetwork if isinstance(config, BiLstmConfig) else EncoderNetwork).from_pretrained(name)


class Tagger:
    """Finds named entities.

    >>> Tagger.from_pretrained("runs/uk/best").tag("Леся Українка народилася у Звягелі.")
    """

    def __init__(self, network: Network) -> None:
        self.network = network.to(processes().device).eval()
        self.types = types_in(network.labels)
        self.labels = label_names(self.types)
        self._folder: Path | None = None  # that it was opened from
        self._companions: dict[str, bytes] = {}

    @classmethod
    def from_pretrained(cls, name: str | Path, *, precision: Precision = "float32") -> "Tagger":
        """Open a folder or a Hub id: one of our models, an export, or any token-classification model."""
        network = _open_network(str(name))
        network.precision = precision
        tagger = cls(network)
        if Path(name).is_dir():
            tagger._folder, tagger._companions = Path(name).absolute(), read_companions(Path(name))
        return tagger

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the model, with the card and the table of edits of the folder that it was opened from."""
        self.network.save(Path(folder))
        write_companions(self._companions, Path(folder))

    def push_to_hub(self, repo: str, private: bool = False) -> str | None:
        """Upload what `save_pretrained` writes. Only the main process does, and it gets the address."""
        if not processes().is_main_process:
            return None
        cure = repeat_with(self._folder, repo, private=private) if self._folder else "Call push_to_hub again."
        with TemporaryDirectory() as draft:
            self.save_pretrained(draft)
            return push_folder(draft, repo, private=private, cure=cure)

    def probabilities(self, sentences: Sequence[Words], *, shared_as: str | None = None) -> list[np.ndarray]:
        """For each sentence, one row per word and one column for each of `labels`.

        With `shared_as`, the title of a progress bar, the processes divide the work: all must make this call.
        """
        if any(isinstance(words, str) for words in sentences):
            raise TypeError("each sentence is a list of words; `tag` takes raw text")
        network, labels = self.network, self.network.labels
        outputs = read_first_pieces(
            lambda windows: network(windows).softmax(dim=-1),
            network.split(sentences),
            network.width,
            shared_as=shared_as,
        )
        return [as_iob2(output.reshape(-1, len(labels)), labels) for output in outputs]

    def spans(self, words: Words, probabilities: np.ndarray) -> list[Span]:
        """The entities of one sentence, from its `probabilities`."""
        return list(paired(decode(probabilities, self.labels), words))

    def tag_words(self, sentences: Sequence[Words], *, shared_as: str | None = None) -> list[list[str]]:
        """One IOB2 tag for each word of each sentence."""
        outputs = self.probabilities(sentences, shared_as=shared_as)
        return [
            to_tags(self.spans(words, output), len(words)) for words, output in zip(sentences, outputs, strict=True)
        ]

    def tag_corpus(self, rows: Dataset, title: str = "tagging") -> list[list[str]]:
        """One IOB2 tag for each token of each row. The processes divide the work: all must make this call.

        A row with raw text is split into words anew, since its tokens were cut at the gold boundaries.
        """
        sentences = from_dataset(rows)
        offsets = [list(split_words(sentence.text or "")) for sentence in sentences]
        words = [
            [sentence.text[start:end] for start, end in found] if sentence.text else sentence.tokens
            for sentence, found in zip(sentences, offsets, strict=True)
        ]
        outputs = self.probabilities(words, shared_as=title)
        tags = []
        for sentence, found, spans in zip(sentences, offsets, map(self.spans, words, outputs), strict=True):
            if sentence.text and sentence.offsets:
                moved = (to_words(to_characters(span, found), sentence.offsets) for span in spans)
                spans = outermost(span for span in moved if span.end > span.start)
            tags.append(to_tags(spans, len(sentence.tokens)))
        return tags

    def tag(self, text: str) -> list[Entity]:
        """The entities in raw text of any length."""
        return next(self.tag_stream([text]))[1]

    def tag_stream(self, texts: Iterable[str], *, shared: bool = False) -> Iterator[tuple[str, list[Entity]]]:
        """Each text with its entities, in order. Much faster than `tag` on each, and reads only a little ahead.

        With `shared` the processes divide the work: all must go through the same texts.
        """
        return ((text, list(entities)) for text, entities in self.tag_lazily(texts, shared=shared))

    def tag_lazily(self, texts: Iterable[str], *, shared: bool = False) -> Iterator[tuple[str, Iterator[Entity]]]:
        """As `tag_stream`, but a text's entities are found as they are taken. Take them before the next text."""
        found = (pair for batch in _read_ahead(texts) for pair in self._find_entities(batch, shared))
        for (_, text), sentences in groupby(found, lambda pair: (pair[0].text_number, pair[0].text)):
            yield text, (entity for _, entities in sentences for entity in entities)

    def _find_entities(
        self, batch: Sequence[_RawSentence], shared: bool
    ) -> Iterator[tuple[_RawSentence, list[Entity]]]:
        words = [[sentence.text[start:end] for start, end in sentence.offsets] for sentence in batch]
        outputs = self.probabilities(words, shared_as="" if shared else None)
        for sentence, spans, output in zip(batch, map(self.spans, words, outputs), outputs, strict=True):
            shares, entities = type_probabilities(output), []
            for span in spans:
                score = round(float(shares[span.start : span.end, 1 + self.types.index(span.type)].mean()), 4)
                start, end, type_, _ = to_characters(span, sentence.offsets)
                entities.append(Entity(start=start, end=end, type=type_, text=sentence.text[start:end], score=score))
            yield sentence, entities
