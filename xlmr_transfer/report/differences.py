"""The difference between the best models of two runs, on the held-out sentences that they share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from xlmr_transfer.report.details import DETAILS_FILE, Details
from xlmr_transfer.scoring.intervals import interval, resampled_f1, tally
from xlmr_transfer.scoring.results import show_difference
from xlmr_transfer.text.spans import Span

_HEADER = ["run", "language", "shared sentences", "F1 of the first", "its F1", "difference [95%]"]
NOTHING_SHARED = "These runs share no held-out sentence, so their scores do not compare. Give both the same --tests."


def difference_rows(folders: Sequence[Path], names: Sequence[str]) -> list[list[str]]:
    """Each later run against the first, under a header; nothing if they share no sentence."""
    paths = [folder / DETAILS_FILE for folder in folders]
    first, *others = (Details.load(path) if path.is_file() else Details() for path in paths)
    rows = [[name, *row] for name, other in zip(names[1:], others, strict=True) for row in _rows(first, other)]
    return [_HEADER, *rows] if rows else []


def _rows(first: Details, second: Details) -> Iterator[list[str]]:
    """Over the types that both know, and by the second run's labels, which may have been corrected."""
    types = set(first.types) & set(second.types)

    def known(rows: Sequence[Sequence[Sequence]]) -> list[list[Span]]:
        return [[Span(*span) for span in row if span[2] in types] for row in rows]

    for lang, sentences in second.held_out.items():
        before = first.held_out.get(lang, {})
        if not (shared := [[*row, before[key][2]] for key, row in sentences.items() if key in before]):
            continue
        documents, gold, new, old = zip(*shared, strict=True)
        units = defaultdict(list)
        for index, document in enumerate(documents):
            units[document].append(index)
        counts = [tally(known(gold), known(found)) for found in (old, new)]
        f1 = [side[:, 0].sum() / max(1, side[:, 1].sum()) for side in counts]
        draws = [resampled_f1(side, list(units.values()), seed=0) for side in counts]
        gain = show_difference(interval(f1[1] - f1[0], draws[1] - draws[0]))
        yield [lang, f"{len(shared):,}", *(f"{100 * score:.1f}" for score in f1), gain]
