"""The IBM aligners under comparison, behind one signature: words in, each pair's links out.

All train both directions for five rounds and symmetrise them by grow-diag-final-and.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from xlmr_transfer.corpora.parallel import chunks

Links = Iterable[Sequence[int]]
Pairs = Iterator[Links]


def ibm1(source: pa.ChunkedArray, target: pa.ChunkedArray) -> Pairs:
    from xlmr_transfer.projection.aligners.choice import make_aligner

    return make_aligner("ibm1").align(source, target)


def ibm2(source: pa.ChunkedArray, target: pa.ChunkedArray) -> Pairs:
    from xlmr_transfer.projection.aligners.choice import make_aligner

    return make_aligner("ibm2").align(source, target)


def fast_align(source: pa.ChunkedArray, target: pa.ChunkedArray) -> Pairs:
    """With the options that its manual recommends, -d -o -v."""
    import systran_align

    with tempfile.TemporaryDirectory() as folder:
        text, forward, backward = (str(Path(folder, name)) for name in ("text", "forward", "backward"))
        with Path(text).open("w", encoding="utf-8") as file:
            for batch in zip(chunks(source), chunks(target), strict=True):
                file.writelines(f"{' '.join(one)} ||| {' '.join(other)}\n" for one, other in zip(*batch, strict=True))
        systran_align.generate_alignment_probabilities(
            text, forward, backward, favor_diagonal=True, optimize_tension=True, variational_bayes=True
        )
        aligner = systran_align.Aligner(forward, backward)
    for batch in zip(chunks(source), chunks(target), strict=True):
        yield from (result["alignments"] for result in aligner.align_batch(*batch))


def thot(source: pa.ChunkedArray, target: pa.ChunkedArray) -> Pairs:
    """The engine of sil-machine, with its version of fast_align."""
    from thot import alignment

    models = []
    for sides in ((source, target), (target, source)):
        models.append(model := alignment.FastAlignModel())
        for batch in zip(*map(chunks, sides), strict=True):
            for pair in zip(*batch, strict=True):
                model.add_sentence_pair(*pair)
        model.start_training()
        for _ in range(5):
            model.train()
        model.end_training()
    aligner = alignment.SymmetrizedAligner(*models)
    aligner.heuristic = alignment.SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
    for batch in zip(chunks(source), chunks(target), strict=True):
        for _, matrix in aligner.get_best_alignments(*batch):
            yield zip(*matrix.to_numpy().nonzero(), strict=True)
