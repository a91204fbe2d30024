"""Time and peak memory of reading a corpus of SlavicNER's size and of ten times that: both should grow tenfold.

XLMR_TRANSFER_DATA=DIR python benchmarks/reading.py
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from xlmr_transfer.corpora.loading import concatenate, open_corpora
from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.corpora.writers import conll_lines

# In a process of its own, and less what the imports cost. VmHWM, unlike ru_maxrss, is not inherited.
MEASURE = """
import json, re, sys, time
from xlmr_transfer import load_corpus
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
memory, started = peak(), time.process_time()
rows = sum(load_corpus(sys.argv[1]).num_rows.values())
print(json.dumps({"sentences": rows, "seconds": round(time.process_time() - started, 1), "mb": round(peak() - memory)}))
"""


def main() -> None:
    splits = concatenate(corpus.splits for corpus in open_corpora(["slavicner:bg,cs,pl,ru,sl,uk"], ReadOptions()))
    content = "".join(conll_lines(splits, Notes())).encode()
    words = sum(len(row.tokens) for rows in splits.values() for row in rows)
    measured = {}
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            path = Path(folder, "corpus.conll")
            path.write_bytes(content * copies)
            done = subprocess.run([sys.executable, "-c", MEASURE, path], capture_output=True, check=True)
            measured[f"x{copies}"] = {"words": copies * words} | json.loads(done.stdout)
    ratios = {name: round(measured["x10"][name] / measured["x1"][name], 1) for name in ("seconds", "mb")}
    print(json.dumps(measured | {"ratio": ratios}, indent=1))


if __name__ == "__main__":
    main()
