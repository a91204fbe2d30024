"""A tagger as a component of a spaCy pipeline. spaCy imports this file by entry point, whether or not it is used."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch

from xlmr_transfer.settings import Precision

if TYPE_CHECKING:
    from xlmr_transfer.taggers.tagger import Tagger


@Language.factory(
    "xlmr_transfer",
    default_config={"precision": "auto"},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
)
class EntityComponent:
    """Sets `doc.ents`, each with its `_.score`. An entity that begins or ends inside a token takes all of it.

    Args:
        model: A folder or a Hub id. A saved pipeline holds its own copy, and no longer needs this one.
        precision: As for `Tagger.from_pretrained`.

    Example:
        >>> nlp = spacy.blank("uk")
        >>> nlp.add_pipe("xlmr_transfer", config={"model": "runs/uk/best"})
    """

    def __init__(self, nlp: Language, name: str, model: str, precision: Precision) -> None:
        self.name, self.model, self.precision = name, model, precision

    @cached_property
    def tagger(self) -> "Tagger":
        """Opened on first use, since `spacy.load` makes the component before it says where the saved model is."""
        from xlmr_transfer.taggers.tagger import Tagger

        return Tagger.from_pretrained(self.model, precision=self.precision)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        if not Span.has_extension("score"):
            Span.set_extension("score", default=None)
        for batch in minibatch(docs, batch_size):
            for doc, entities in zip(batch, self.tagger.tag([doc.text for doc in batch]), strict=True):
                spans = [doc.char_span(e["start"], e["end"], e["type"], alignment_mode="expand") for e in entities]
                for span, entity in zip(spans, entities, strict=True):
                    span._.score = entity["score"]
                doc.ents = filter_spans(spans)
                yield doc

    def to_disk(self, path: str | Path, **_: Any) -> None:
        self.tagger.save_pretrained(path)

    def from_disk(self, path: str | Path, **_: Any) -> "EntityComponent":
        self.model = str(Path(path).absolute())
        vars(self).pop("tagger", None)
        return self
