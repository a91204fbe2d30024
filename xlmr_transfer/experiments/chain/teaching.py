"""What a model makes of unlabelled text, for another model to learn from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.digests import json_digest
from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import stage_key
from xlmr_transfer.processes import progress
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.decoding import type_probabilities
from xlmr_transfer.text.spans import OUTSIDE, Span

_SCHEMA = pa.schema({"shares": pa.list_(pa.float32()), "entities": pa.list_(pa.int32())})
_SENTENCES_OF_A_STAGE = 2048  # a few minutes' work, which is all that a killed run loses


def readings(model: Plan, types: Sequence[str], chunks: Iterable[Sequence[Words]], total: int, title: str) -> pa.Table:
    """For each sentence: every word's `shares` of O and of `types`, flattened, and its entity's number, or -1."""
    tagger, tables = cache(lambda: Tagger(model.build())), [_SCHEMA.empty_table()]

    def read(chunk: Sequence[Words], shown: str) -> Iterator[dict[str, object]]:
        # By name; a type that is not asked for counts as O.
        classes = [0, *(1 + types.index(type_) if type_ in types else 0 for type_ in tagger().types)]
        merge = np.eye(1 + len(types), dtype=np.float32)[classes]
        for words, output in zip(chunk, tagger().probabilities(chunk, shared_as=shown), strict=True):
            entities = np.full(len(output), -1, np.int32)
            for number, span in enumerate(tagger().spans(words, output)):
                entities[span.start : span.end] = number if span.type in types else -1
            yield {"shares": (type_probabilities(output) @ merge).ravel(), "entities": entities}

    with progress(title, total=total, unit="sentence") as bar:
        for chunk in chunks:
            key = stage_key("reading", model.key, types, json_digest(chunk))
            tables.append(model.stages.table(key, _SCHEMA, read(chunk, f"to sentence {bar.n + len(chunk):,}")))
            bar.update(len(chunk))
    return pa.concat_tables(tables)


def labelled_by(model: Plan, types: Sequence[str], text: Sequence[Sentence], title: str) -> list[Sentence]:
    """The sentences with the model's entities as their spans, and its probabilities as their ballots."""
    words, size = [row.tokens for row in text], _SENTENCES_OF_A_STAGE
    table = readings(model, types, (words[at : at + size] for at in range(0, len(words), size)), len(words), title)
    rows = (row for batch in table.to_batches() for row in batch.to_pylist())
    return [_labelled(sentence, types, **row) for sentence, row in zip(text, rows, strict=True)]


def _labelled(sentence: Sentence, types: Sequence[str], shares: list[float], entities: list[int]) -> Sentence:
    by_word, numbers = np.reshape(shares, (-1, 1 + len(types))), np.array(entities)
    places = (np.flatnonzero(numbers == number).tolist() for number in sorted(set(entities)) if number >= 0)
    spans = [Span(at[0], at[-1] + 1, types[by_word[at, 1:].sum(axis=0).argmax()]) for at in places]
    ballots = dict(zip([OUTSIDE, *types], by_word.T.round(4).tolist(), strict=True))
    return replace(sentence, spans=spans, ballots=ballots, is_guess=True)
