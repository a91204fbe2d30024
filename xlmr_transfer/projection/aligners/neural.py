"""Links between words whose pieces a multilingual encoder finds alike (Dou and Neubig 2021)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from transformers import AutoModel

from xlmr_transfer.devices import autocast, device, reading_batch, resolve_precision
from xlmr_transfer.encoding.packing import encode_windows
from xlmr_transfer.encoding.pieces import PieceSplitter
from xlmr_transfer.encoding.reading import PieceOutputs, read_all_pieces
from xlmr_transfer.errors import UserError
from xlmr_transfer.hub.model_files import revision
from xlmr_transfer.hub.pretrained import load_config, load_model, load_tokenizer
from xlmr_transfer.processes import process_count, progress, share_work
from xlmr_transfer.projection.aligners.links import (
    MAX_WORDS,
    Aligner,
    Link,
    count_pairs,
    make_links,
    report_too_long,
    word_counts,
)
from xlmr_transfer.settings import Precision

MAX_PIECES = 4096  # of a side: a pair's similarities then take 64 MB
THRESHOLD = 0.02  # on development data the error rate is flat from 0.01 to 0.2, and recall is best at the low end
_VERSION = 2  # raise it when the same text would get other links
_JOBS_PER_PROCESS = 4  # between two exchanges of links
_REMEMBERED_WORDS = 100_000  # of the source side; their states take half a gigabyte


class NeuralAligner(Aligner):
    """Reads with the encoder's first `layers` layers, by default half of them; the rest are never loaded."""

    def __init__(
        self, model: str, *, precision: Precision = "auto", layers: int | None = None, threshold: float = THRESHOLD
    ) -> None:
        self.name = model
        self.precision = resolve_precision(precision)
        self.threshold = threshold
        self._sources: dict[tuple[str, ...], PieceOutputs] = {}
        depth = load_config(model).num_hidden_layers
        self.layers = (depth + 1) // 2 if layers is None else layers
        if not 1 <= self.layers <= depth:
            raise UserError(f"{model} has no layer {self.layers}. Choose one from 1 to {depth}.")

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "method": "neural",
            "version": _VERSION,
            "model": self.name,
            "revision": revision(self.name),
            "layers": self.layers,
            "threshold": self.threshold,
            "precision": self.precision,
        }

    @cached_property
    def _model(self) -> Any:
        return load_model(AutoModel, self.name, num_hidden_layers=self.layers)[0].to(device()).eval()

    @cached_property
    def _splitter(self) -> PieceSplitter:
        return PieceSplitter.of(load_tokenizer(self.name))

    def align(self, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterator[list[Link]]:
        pairs = count_pairs(source, target)
        jobs = _cut_jobs(word_counts(source) + word_counts(target))
        jobs_at_once = _JOBS_PER_PROCESS * process_count()
        too_long = 0
        with progress("word links", total=pairs, unit="pair", delay=2) as bar:
            for first in range(0, len(jobs), jobs_at_once):
                batch = jobs[first : first + jobs_at_once]
                outcomes = share_work(lambda rows: self._align_rows(source[rows], target[rows]), batch, None)
                done = list(chain.from_iterable(outcomes))
                bar.update(len(done))
                too_long += done.count(None)
                if batch[-1].stop == pairs:  # now, as a caller need not ask for more after the last row
                    bar.close()
                    report_too_long(too_long, f"{MAX_WORDS:,} words or {MAX_PIECES:,} pieces")
                yield from (links or [] for links in done)

    def _align_rows(self, source: pa.ChunkedArray, target: pa.ChunkedArray) -> list[list[Link] | None]:
        """None stands for a pair that is too long."""
        outcomes: list[list[Link] | None] = [None] * len(source)
        short = np.flatnonzero(np.maximum(word_counts(source), word_counts(target)) <= MAX_WORDS).tolist()
        sources, targets = ([tuple(side[row].as_py() or ()) for row in short] for side in (source, target))
        known = {words: self._sources[words] for words in sources if words in self._sources}
        states = known | self._read([words for words in sources if words not in known])
        if sum(map(len, self._sources)) < _REMEMBERED_WORDS:  # for the next target that has these sentences
            self._sources |= states
        target_states = self._read(targets)
        for row, one, other in zip(short, sources, targets, strict=True):
            if not (one and other):
                outcomes[row] = []
            elif one in states and other in target_states:
                outcomes[row] = link_words(states[one], target_states[other], self.threshold)
        return outcomes

    def _read(self, sentences: Sequence[tuple[str, ...]]) -> dict[tuple[str, ...], PieceOutputs]:
        """The states of each that is neither empty nor too long."""
        split = zip(sentences, self._splitter.split(sentences), strict=True)
        readable = {words: pieces for words, pieces in split if 0 < sum(map(len, pieces)) <= MAX_PIECES}
        width = self._splitter.window_width(self._model.config.to_dict())
        return dict(
            zip(readable, read_all_pieces(self._encode, [*readable.values()], width, reading_batch()), strict=True)
        )

    @torch.no_grad()
    def _encode(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        with autocast(self.precision):
            return encode_windows(self._model, self._splitter, windows).float().cpu().numpy()


def _cut_jobs(words: np.ndarray) -> list[slice]:
    """Runs of pairs that fill a few batches. They ignore the number of processes, and so do the links."""
    job_of_pair = np.cumsum(words + 1) // (4 * reading_batch())
    starts = np.flatnonzero(np.diff(job_of_pair, prepend=-1)).tolist()
    return list(map(slice, starts, [*starts[1:], len(words)]))


def link_words(source: PieceOutputs, target: PieceOutputs, threshold: float) -> list[Link]:
    """Two pieces match if each gives the other over `threshold` of its softmax; two words, if any of their pieces do.

    The probability is the geometric mean of those two shares, for the words' best match.
    """
    similarity = torch.from_numpy(source.outputs) @ torch.from_numpy(target.outputs).T
    forward, backward = similarity.softmax(dim=1).numpy(), similarity.softmax(dim=0).numpy()
    matches = np.nonzero((forward > threshold) & (backward > threshold))
    by_words = np.zeros((source.words[-1] + 1, target.words[-1] + 1), np.float32)
    words = source.words[matches[0]], target.words[matches[1]]
    np.maximum.at(by_words, words, np.sqrt(forward[matches] * backward[matches]))
    sources, targets = np.nonzero(by_words)
    return make_links(sources, targets, by_words[sources, targets])
