"""IBM models 1 and 2, learnt from the very text they align. Model 2 has fast_align's prior (Dyer et al. 2013)."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numba
import numpy as np
import pyarrow as pa

from xlmr_transfer.processes import progress, share_work
from xlmr_transfer.projection.aligners import ibm_kernels as kernels
from xlmr_transfer.projection.aligners.ibm_kernels import Choices
from xlmr_transfer.projection.aligners.links import (
    MAX_WORDS,
    Aligner,
    Link,
    count_pairs,
    make_links,
    report_too_long,
    word_counts,
)
from xlmr_transfer.projection.aligners.numbering import Side, number_words
from xlmr_transfer.projection.aligners.symmetrising import symmetrise

DIAGONAL_TENSION = 4.0
_VERSION = 1  # raise it when the same text would get other links
_PARTS = 128  # of the table: enough to keep the threads busy, and fixed, so that sums keep their order
_PAIRS_AT_ONCE = 256


@dataclass(frozen=True)
class IbmAligner(Aligner):
    """`tension` is how strongly links are drawn to the diagonal. With none, this is model 1."""

    tension: float = DIAGONAL_TENSION
    iterations: int = 5
    threads: int | None = None  # by default NUMBA_NUM_THREADS, or all the cores

    @property
    def identity(self) -> dict[str, Any]:
        method = "ibm2" if self.tension else "ibm1"
        return {"method": method, "version": _VERSION, "tension": self.tension, "iterations": self.iterations}

    def align(self, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterator[list[Link]]:
        pairs = count_pairs(source, target)
        counts = np.stack([word_counts(source), word_counts(target)])
        too_long = counts.max(axis=0) > MAX_WORDS
        report_too_long(int(too_long.sum()), f"{MAX_WORDS:,} words")
        kept = counts.all(axis=0) & ~too_long
        if not kept.any():
            yield from ([] for _ in range(pairs))
            return
        sources, targets = number_words(source, kept), number_words(target, kept)
        by_source, by_target = self._both_directions(sources, targets)
        for first in range(0, pairs, _PAIRS_AT_ONCE):
            edges = slice(first, first + _PAIRS_AT_ONCE + 1)
            ends, probabilities, starts = symmetrise(by_source, by_target, sources.starts[edges], targets.starts[edges])
            links = make_links(ends[:, 0], ends[:, 1], probabilities)
            yield from (links[start:stop] for start, stop in pairwise(starts.tolist()))

    def _both_directions(self, source: Side, target: Side) -> list[Choices]:
        """One after the other, or on two processes, so that a process never holds two tables."""
        directions = [(target, source), (source, target)]
        return share_work(lambda sides: self._learn(*sides), directions, None)

    def _learn(self, source: Side, target: Side) -> Choices:
        """Expectation maximisation; the last round only chooses a source word for each target word."""
        occurrences = kernels.find_occurrences(target)
        longest = max(np.diff(side.starts).max() for side in (source, target))
        expect = partial(kernels.expect, source, target, occurrences, kernels.diagonal_factors(self.tension, longest))
        cuts = np.unique(np.searchsorted(occurrences.starts, np.linspace(0, len(target.words), _PARTS + 1))).tolist()
        threads = self.threads or numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
        with ThreadPoolExecutor(threads) as pool:
            table = list(pool.map(partial(kernels.empty_columns, source, occurrences), cuts[:-1], cuts[1:]))
            for done in progress("word links, one way", iterable=range(self.iterations), unit="round", delay=2):
                totals = np.zeros(source.vocabulary_size + 1)
                for columns in table:
                    kernels.add_totals(columns, totals)
                size = len(target.words) if done == self.iterations - 1 else 0
                choices = Choices(np.empty(size, np.int16), np.empty(size, np.float32))
                list(pool.map(partial(expect, 1 / kernels.exp_digamma(totals), done == 0, choices), table))
        return choices
