"""Time and peak memory of reading a corpus of SlavicNER's size and of ten times that: both should grow tenfold.

XLMR_TRANSFER_DATA=DIR python benchmarks/reading.py
"""

import json
import tempfile
import time
from pathlib import Path

from measuring import in_own_process, peak_megabytes

from xlmr_transfer.corpora.loading import concatenate, load_corpus, open_corpora
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.writers import conll_lines


def measure(path: Path) -> dict:
    """Less what the imports cost."""
    memory, started = peak_megabytes(), time.process_time()
    rows = sum(load_corpus(path).num_rows.values())
    return {"sentences": rows, "seconds": round(time.process_time() - started, 1), "mb": peak_megabytes() - memory}


def main() -> None:
    splits = concatenate(corpus.splits for corpus in open_corpora(["slavicner:bg,cs,pl,ru,sl,uk"], ReadOptions()))
    content = "".join(conll_lines(splits, Notes())).encode()
    words = sum(len(row.tokens) for rows in splits.values() for row in rows)
    measured = {}
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            path = Path(folder, "corpus.conll")
            path.write_bytes(content * copies)
            measured[f"x{copies}"] = {"words": copies * words} | in_own_process(measure, path)
    ratios = {name: round(measured["x10"][name] / measured["x1"][name], 1) for name in ("seconds", "mb")}
    print(json.dumps(measured | {"ratio": ratios}, indent=1))


if __name__ == "__main__":
    main()
