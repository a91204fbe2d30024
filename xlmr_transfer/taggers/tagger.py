"""The one tagger: text or words in, entities out, whatever back end it stands on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, overload

import numpy as np

from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.encoding.reading import read_words
from xlmr_transfer.hub.model_files import read_companions, save_model
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.settings import Precision
from xlmr_transfer.taggers.backend import Backend
from xlmr_transfer.taggers.opening import open_backend
from xlmr_transfer.text.confidence import Evidence, evidence, score
from xlmr_transfer.text.decoding import as_iob2, decode
from xlmr_transfer.text.enclosures import paired
from xlmr_transfer.text.sentences import split_sentences
from xlmr_transfer.text.spans import Offsets, Span, label_names, outermost, to_characters, to_tags, to_words, types_in
from xlmr_transfer.text.words import split_words

if TYPE_CHECKING:
    from datasets import Dataset

    from xlmr_transfer.corpora.rows import Sentence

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


def _as_text(item: object) -> str:
    if isinstance(item, str):
        return item
    if item is None or (isinstance(item, float) and np.isnan(item)):  # as a table marks a missing text
        return ""
    raise TypeError(f"a text is a string, not a {type(item).__name__}; `tag_words` takes lists of words")


def _as_texts(texts: object) -> Iterator[str]:
    """A string, a dictionary and a table can be gone through too, but yield letters and the names of columns."""
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise TypeError(f"expected several texts, such as a list of strings, not a {type(texts).__name__}")
    return map(_as_text, texts)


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


class Tagger:
    """Finds named entities in raw text or in lists of words. Open one with `from_pretrained`.

    Args:
        backend: A torch encoder, a bi-LSTM or an ONNX export.

    Attributes:
        types: The entity types that it finds, in alphabetical order.
        labels: O, then the B and the I tag of each type.

    Example:
        >>> tagger = Tagger.from_pretrained("runs/uk/best")
        >>> [(entity["text"], entity["type"]) for entity in tagger.tag("Леся Українка народилася у Звягелі.")]
        [('Леся Українка', 'PER'), ('Звягелі', 'LOC')]
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.types = types_in(backend.labels)
        self.labels = label_names(self.types)
        self._folder: Path | None = None  # that it was opened from
        self._companions: dict[str, bytes] = {}

    @classmethod
    def from_pretrained(cls, name: str | Path, *, precision: Precision = "auto") -> "Tagger":
        """Open one of our models, an ONNX export, or any token-classification model.

        Args:
            name: A folder, such as a run's `best/`, or a Hub id.
            precision: `auto` for the fastest that the hardware has, or `float32`, `bfloat16` or `float16`. An export
                keeps its own.

        Example:
            >>> Tagger.from_pretrained("dslim/bert-base-NER", precision="float32")
        """
        tagger = cls(open_backend(str(name), precision))
        if Path(name).is_dir():
            tagger._folder, tagger._companions = Path(name).absolute(), read_companions(Path(name))
        return tagger

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the model, with the card and the table of edits of the folder that it was opened from.

        Args:
            folder: Where to write. Only files that xlmr_transfer wrote and nobody changed are replaced.

        Example:
            >>> tagger.save_pretrained("models/uk")
        """
        save_model(self.backend.save, self._companions, Path(folder))

    def push_to_hub(self, repo: str, private: bool = False) -> str | None:
        """Upload what `save_pretrained` writes.

        Args:
            repo: `OWNER/NAME`. It is created if it is missing.
            private: Create it private, and refuse it if it is public.

        Returns:
            The repository's address. Of several processes only the main one uploads, and the others get None.

        Example:
            >>> tagger.push_to_hub("OWNER/ner-uk")
        """
        from xlmr_transfer.hub.upload import push_folder, repeat_with

        if not is_main_process():
            return None
        cure = repeat_with(self._folder, repo, private=private) if self._folder else "Call push_to_hub again."
        with TemporaryDirectory() as draft:
            self.save_pretrained(draft)
            return push_folder(draft, repo, private=private, cure=cure)

    def probabilities(self, sentences: Sequence[Words], *, shared_as: str | None = None) -> list[np.ndarray]:
        """For each sentence, an array with a row for each word and a column for each of `labels`.

        Args:
            sentences: Lists of words.
            shared_as: The title of a progress bar. With one, the processes divide the work: all must make this call.

        Example:
            >>> tagger.probabilities([["Леся", "Українка"]])[0].shape
            (2, 7)
        """
        if any(isinstance(words, str) for words in sentences):
            raise TypeError("each sentence is a list of words; `tag` takes raw text")
        backend, pieces = self.backend, self.backend.split(sentences)
        outputs = read_words(backend.probabilities, pieces, backend.width, backend.batch_pieces, shared_as)
        return [as_iob2(output.reshape(-1, len(backend.labels)), backend.labels) for output in outputs]

    def spans(self, words: Words, probabilities: np.ndarray) -> list[Span]:
        """The entities of one sentence, from its `probabilities`."""
        return list(paired(decode(probabilities, self.labels), words))

    def spans_in(self, sentences: Sequence["Sentence"], title: str) -> list[dict[Span, Evidence]]:
        """The entities of a corpus's sentences, over their tokens, with the evidence for each.

        The processes divide the work. A sentence with raw text is split into words anew, since its tokens were
        cut at the gold boundaries.
        """
        offsets = [list(split_words(sentence.text or "")) for sentence in sentences]
        words = [
            [sentence.text[start:end] for start, end in found] if sentence.text else sentence.tokens
            for sentence, found in zip(sentences, offsets, strict=True)
        ]
        rows = list(map(self._evidence, words, self.probabilities(words, shared_as=title)))
        for number, (sentence, found) in enumerate(zip(sentences, offsets, strict=True)):
            if sentence.text and (tokens := sentence.offsets):
                moved = {to_words(to_characters(span, found), tokens): why for span, why in rows[number].items()}
                rows[number] = {span: moved[span] for span in outermost(at for at in moved if at.end > at.start)}
        return rows

    def _evidence(self, words: Words, probabilities: np.ndarray) -> dict[Span, Evidence]:
        return {span: evidence(probabilities, span, self.types) for span in self.spans(words, probabilities)}

    def tag_words(self, sentences: Sequence[Words]) -> list[list[str]]:
        """One IOB2 tag for each word of each sentence.

        Args:
            sentences: Lists of words, of any length.

        Example:
            >>> tagger.tag_words([["Леся", "Українка"]])
            [['B-PER', 'I-PER']]
        """
        rows = map(self.spans, sentences, self.probabilities(sentences))
        return list(map(to_tags, rows, map(len, sentences)))

    def tag_corpus(self, rows: "Dataset", title: str = "tagging") -> list[list[str]]:
        """One IOB2 tag for each token of each row. The processes divide the work: all must make this call.

        Args:
            rows: A split from `load_corpus`.
            title: The title of the progress bar.

        Example:
            >>> tags = tagger.tag_corpus(load_corpus("wikiner-gold:uk")["test"])
        """
        from xlmr_transfer.corpora.rows import from_dataset

        sentences = from_dataset(rows)
        return list(map(to_tags, self.spans_in(sentences, title), (len(row.tokens) for row in sentences)))

    @overload
    def tag(self, text: str) -> list[Entity]: ...  # type: ignore[overload-overlap]  # a string is iterable too

    @overload
    def tag(self, text: Iterable[str | None]) -> list[list[Entity]]: ...

    @overload
    def tag(self, text: "Dataset", column: str = "text", **options: Any) -> "Dataset": ...

    def tag(self, text: Any, column: str | None = None, **options: Any) -> Any:
        """The entities in raw text, each with its `start`, `end`, `type`, `text` and `score`.

        Args:
            text: A string of any length, a list of strings, or a `Dataset`, `DatasetDict` or `IterableDataset`.
                The offsets count characters. In a list or a data set, a missing text has no entities.
            column: The data set's column of texts. By default it is `text`.
            options: For the data set's `map`, such as `num_proc`. On a GPU, one process does all the work.

        Returns:
            For a string its entities, and for a list those of each string. A data set gains the column `entities`,
            and `datasets` caches it for this model.

        Example:
            >>> tagger.tag("Леся Українка народилася у Звягелі.")[0]["text"]
            'Леся Українка'
            >>> tagger.tag(load_dataset("json", data_files="news.jsonl"), column="body", num_proc=4)
        """
        if hasattr(text, "column_names") and hasattr(text, "map"):
            from xlmr_transfer.taggers.columns import with_entities

            if not self.backend.is_on_cpu:  # a forked worker cannot use a GPU
                options.pop("num_proc", None)
            return with_entities(text, column or "text", self.tag, **options)
        if column or options or text is None:
            raise TypeError("`tag` takes a string, a list of strings, or a Dataset with its column and options")
        found = [entities for _, entities in self.tag_stream([text] if isinstance(text, str) else text)]
        return found[0] if isinstance(text, str) else found

    def tag_stream(self, texts: Iterable[str | None], *, shared: bool = False) -> Iterator[tuple[str, list[Entity]]]:
        """Each text with its entities, in order. Unlike `tag` on a list, it reads only a little ahead.

        Args:
            texts: Raw texts, such as the lines of a file.
            shared: Divide the work among the processes, which must all go through the same texts.

        Example:
            >>> for line, entities in tagger.tag_stream(open("news.txt", encoding="utf-8")):
            ...     print(len(entities))
        """
        return ((text, list(entities)) for text, entities in self.tag_lazily(texts, shared=shared))

    def tag_lazily(
        self, texts: Iterable[str | None], *, shared: bool = False
    ) -> Iterator[tuple[str, Iterator[Entity]]]:
        """As `tag_stream`, but a text's entities are found as they are taken. Take them before the next text.

        Args:
            texts: Raw texts, which may be very long.
            shared: Divide the work among the processes, which must all go through the same texts.

        Example:
            >>> _, entities = next(tagger.tag_lazily([novel]))
            >>> first = next(entities)
        """
        found = (pair for batch in _read_ahead(_as_texts(texts)) for pair in self._find_entities(batch, shared))
        by_text = groupby(found, lambda pair: (pair[0].text_number, pair[0].text))
        return ((text, chain.from_iterable(map(itemgetter(1), sentences))) for (_, text), sentences in by_text)

    def _find_entities(
        self, batch: Sequence[_RawSentence], shared: bool
    ) -> Iterator[tuple[_RawSentence, list[Entity]]]:
        words = [[sentence.text[start:end] for start, end in sentence.offsets] for sentence in batch]
        outputs = self.probabilities(words, shared_as="" if shared else None)
        for sentence, found in zip(batch, map(self._evidence, words, outputs), strict=True):
            entities = []
            for span, why in found.items():
                chance = round(score(why, self.backend.calibration), 4)
                start, end, type_, _ = to_characters(span, sentence.offsets)
                entities.append(Entity(start=start, end=end, type=type_, text=sentence.text[start:end], score=chance))
            yield sentence, entities
