"""Time and memory of IBM2 at 20,000 and 200,000 pairs: neither should grow more than tenfold.

fast_align runs beside it at the smaller size only, as it takes minutes at the larger.

pip install systran-align
python benchmarks/alignment_scaling.py > results/alignment_scaling.json
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import alignment_peers as peers
import numpy as np
import pyarrow as pa

SMALL, LARGE = 20_000, 200_000
VOCABULARY = 50_000
SHORTEST, LONGEST = 5, 35


def zipf_text(pairs: int) -> pa.Table:
    """The target is the source word for word, a little shuffled, with one word in ten replaced."""
    random = np.random.default_rng(0)
    lengths = random.integers(SHORTEST, LONGEST + 1, pairs)
    weights = 1 / np.arange(1, VOCABULARY + 1)
    source, noise = random.choice(VOCABULARY, (2, lengths.sum()), p=weights / weights.sum())
    order = np.lexsort((np.arange(len(source)) + random.normal(0, 1.5, len(source)), np.arange(pairs).repeat(lengths)))
    target = np.where(random.random(len(source)) < 0.1, noise, source[order])
    offsets = pa.array([0, *lengths.cumsum().tolist()], pa.int32())
    return pa.table(
        {
            side: pa.ListArray.from_arrays(offsets, pa.array([f"{side[0]}{n}" for n in range(VOCABULARY)]).take(words))
            for side, words in (("source", source), ("target", target))
        }
    )


def memory_mb(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(name: str, path: str) -> dict[str, float]:
    """In a process of its own, and less what the imports and the compiled code cost."""
    align = getattr(peers, name)
    source, target = pa.ipc.open_file(pa.memory_map(path)).read_all().columns
    list(align(source[:4], target[:4]))
    Path("/proc/self/clear_refs").write_text("5")  # restarts VmHWM, which compiling may have raised
    memory, wall, cpu = memory_mb("VmRSS"), time.perf_counter(), time.process_time()
    links = sum(len(pair) for pair in align(source, target))
    return {
        "links": links,
        "cpu_seconds": round(time.process_time() - cpu, 1),
        "wall_seconds": round(time.perf_counter() - wall, 1),
        "mb": round(memory_mb("VmHWM") - memory),
    }


def main() -> None:
    measured: dict[str, dict[int, dict[str, float]]] = {"ibm2": {}, "fast_align": {}}
    with tempfile.TemporaryDirectory() as folder:
        for pairs, names in ((SMALL, ["ibm2", "fast_align"]), (LARGE, ["ibm2"])):
            text, path = zipf_text(pairs), str(Path(folder, f"{pairs}.arrow"))
            with pa.ipc.new_file(path, text.schema) as writer:
                writer.write_table(text, max_chunksize=2048)
            for name in names:
                done = subprocess.run([sys.executable, __file__, name, path], stdout=subprocess.PIPE, check=True)
                measured[name][pairs] = json.loads(done.stdout)

    def ratios(over: dict[str, float], under: dict[str, float]) -> dict[str, float]:
        return {cost: round(over[cost] / under[cost], 1) for cost in ("cpu_seconds", "wall_seconds", "mb")}

    growth = ratios(measured["ibm2"][LARGE], measured["ibm2"][SMALL])
    against = ratios(measured["fast_align"][SMALL], measured["ibm2"][SMALL])
    print(json.dumps(measured | {"ibm2_growth": growth, "fast_align_over_ibm2": against}, indent=1))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(*sys.argv[1:])))
    else:
        main()
