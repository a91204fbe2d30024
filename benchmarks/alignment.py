"""Alignment error rate on XL-WA English-Russian, beside SimAlign, fast_align and Thot.

pip install simalign systran-align sil-thot
XLMR_TRANSFER_DATA=DIR python benchmarks/alignment.py [dev|test] > results/alignment.json
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import alignment_peers as peers
import pyarrow as pa
import simalign
import torch

from xlmr_transfer.corpora.parallel import read_line_aligned
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.projection.aligners.choice import make_aligner

DATA = Path(os.environ["XLMR_TRANSFER_DATA"])
NEWS = {
    lang: [
        *(DATA / f"wmt-news/{year}/newstest{year}.{lang}" for year in (2012, 2013)),
        DATA / f"ntrex/NTREX-128/newstest2019-{ntrex}.txt",
    ]
    for lang, ntrex in (("en", "src.eng"), ("ru", "ref.rus"))
}


def read_gold(split: str) -> list[list[list[str]]]:
    """The English words, the Russian words and the links, as three columns."""
    rows = [[cell.split() for cell in line.split("\t")] for line in read_lines(DATA / f"xl-wa/ru/{split}.tsv")]
    return [list(column) for column in zip(*rows, strict=True)]


def scores(gold: Sequence[list[str]], pairs: Sequence[peers.Links]) -> dict[str, float]:
    """All gold links are sure ones, so the error rate is 1 - F1."""
    wanted = {(row, link) for row, links in enumerate(gold) for link in links}
    found = {(row, f"{link[0]}-{link[1]}") for row, links in enumerate(pairs[: len(gold)]) for link in links}
    right = len(wanted & found)
    shares = {"aer": 1 - 2 * right / (len(wanted) + len(found))}
    shares |= {"precision": right / len(found), "recall": right / len(wanted)}
    return {name: round(100 * share, 1) for name, share in shares.items()}


def timed(align: Callable[..., Iterable[Any]], sides: Sequence[pa.ChunkedArray]) -> tuple[list[Any], dict[str, float]]:
    """After a few pairs that load the weights or the compiled code."""
    list(align(*(side[:4] for side in sides)))
    wall, cpu = time.perf_counter(), time.process_time()
    pairs = list(align(*sides))
    return pairs, {
        "cpu_seconds": round(time.process_time() - cpu, 2),
        "wall_seconds": round(time.perf_counter() - wall, 2),
    }


def simalign_links(aligner: Any, source: pa.ChunkedArray, target: pa.ChunkedArray) -> Iterable[dict[str, peers.Links]]:
    return map(aligner.get_word_aligns, source.to_pylist(), target.to_pylist())


def main(split: str = "test") -> None:
    *words, gold = read_gold(split)
    sides = [pa.chunked_array([side]) for side in words]
    neural = make_aligner("neural")
    pairs, times = timed(neural.align, sides)
    measured = {"neural": scores(gold, pairs) | times}
    pairs, times = timed(partial(simalign_links, simalign.SentenceAligner()), sides)
    for matching in pairs[0]:
        measured[f"simalign_{matching}"] = scores(gold, [pair[matching] for pair in pairs])

    # Lower-cased for all, since ours folds case itself. No aligner sees a gold link.
    other_split = read_gold("dev" if split == "test" else "test")
    news = read_line_aligned(NEWS)
    text = [
        pa.chunked_array([[[word.lower() for word in row] for row in [*scored, *other, *news[lang].to_pylist()]]])
        for lang, scored, other in zip(NEWS, words, other_split[:2], strict=True)
    ]
    for align in (peers.ibm1, peers.ibm2, peers.fast_align, peers.thot):
        pairs, times = timed(align, text)
        measured[align.__name__] = scores(gold, pairs) | times
    speed = {
        peer: round(measured[peer]["cpu_seconds"] / measured["ibm2"]["cpu_seconds"], 1)
        for peer in ("fast_align", "thot")
    }
    about = {"split": split, "scored_pairs": len(gold), "ibm_training_pairs": len(text[0])}
    about |= {"threads": torch.get_num_threads(), "neural_settings": neural.identity}
    print(json.dumps(about | {"aligners": measured, "cpu_time_over_ibm2": speed}, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
