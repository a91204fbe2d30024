"""The tables of time, memory and size."""

from statistics import fmean

from benchmarks.tables.cells import Rows, over_seeds, result, tenths

_ENCODERS = {
    "FacebookAI/xlm-roberta-base": "XLM-R",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "MiniLM",
}


def _contender(name: str) -> str:
    return "ours, no layer frozen" if name == "ours-unfrozen" else name.replace("-", " `Trainer`, batch ")


def _beside_trainers(runs: dict[str, dict[str, int]]) -> Rows:
    for name, run in runs.items():
        ratio = "" if name.startswith("ours") else f"{runs['ours']['words_per_second'] / run['words_per_second']:.1f}"
        yield [_contender(name), f"{run['words_per_second']:,}", f"{run['peak_mb']:,}", ratio]


def training_speed() -> Rows:
    yield ["", "Words a second", "Peak MB", "Ours, times as fast"]
    yield from _beside_trainers(result("training")["training"])


def time_to_f1() -> Rows:
    yield ["", "Epochs", "Seconds", "Development F1", "By seed"]
    for name, by_epochs in result("training_f1")["runs"].items():
        for epochs, runs in by_epochs.items():
            seconds, scores = fmean(run["seconds"] for run in runs), [run["f1"] for run in runs]
            yield [_contender(name), epochs, f"{seconds:.0f}", over_seeds(scores), ", ".join(tenths(*scores))]


def freezing() -> Rows:
    yield ["Encoder", "Frozen layers", "Rate", "Seconds", "F1, Polish", "F1, other languages"]
    for model, points in result("freezing").items():
        for point, runs in points.items():
            scores = (over_seeds(run[scored] for run in runs) for scored in ("Polish", "others"))
            yield [_ENCODERS[model], *point.split("x"), f"{fmean(run['seconds'] for run in runs):.0f}", *scores]


def gpu_training() -> Rows:
    yield ["Words", "", "Words a second", "Peak MB on the card", "Ours, times as fast"]
    for words, runs in result("gpu")["training"].items():
        yield from ([f"{int(words):,}", *row] for row in _beside_trainers(runs))


def gpu_tagging() -> Rows:
    report, cases = result("gpu")["tagging"], ["sentence", "small", "large"]
    words = report.pop("words")
    yield ["Milliseconds", *(f"{words[case]:,} words" for case in cases)]
    for name, seconds in report.items():
        yield [name.replace("-", ", batch "), *(f"{1000 * seconds[case]:,.0f}" for case in cases)]


def tagging_speed() -> Rows:
    report = result("tagging")
    yield ["", "Words a second", "Times the pipeline", "F1, W", "F1, Universal NER", "MB on disk"]
    for name, row in sorted(report.items(), key=lambda item: item[1]["words_per_second"]):
        speed, scores = row["words_per_second"], tenths(*row["f1"].values()) if "f1" in row else ["", ""]
        size = f"{row['megabytes']:,}" if "megabytes" in row else ""
        yield [name, f"{speed:,}", f"{speed / report['pipeline']['words_per_second']:.1f}", *scores, size]


def tagging_cases() -> Rows:
    yield ["CPU seconds: in Python / as a program", "One sentence", "A file", "A document", "Peak MB, one sentence"]
    for name, row in result("tagging").items():
        if runs := row.get("program"):
            cells = (f"{row['python'][case]:.3f} / {run['seconds']:.1f}" for case, run in runs.items())
            yield [name, *cells, f"{runs['sentence']['peak_mb']:,}"]


def streaming() -> Rows:
    peaks = result("streaming")["peak_mb"]
    yield ["Input", "1 MB", "10 MB"]
    for shape in ("lines", "one line"):
        yield [shape, *(f"{peak} MB" for case, peak in peaks.items() if case.endswith(f", {shape}"))]


def scoring() -> Rows:
    yield ["Case", "Words", "Seconds", "Ten times the words", "Ratio"]
    for case, row in result("scoring").items():
        yield [
            case,
            f"{row['x1']['words']:,}",
            *(str(row[size]["seconds"]) for size in ("x1", "x10")),
            str(row["ratio"]),
        ]


def alignment() -> Rows:
    peers = {"fast_align": "fast_align `-d -o -v`", "thot": "Thot's fast_align", "simalign_mwmf": "SimAlign, match"}
    peers |= {"simalign_inter": "SimAlign, argmax", "simalign_itermax": "SimAlign, itermax"}
    yield ["Aligner", "AER", "Precision", "Recall", "CPU seconds"]
    for name, row in sorted(result("alignment")["aligners"].items(), key=lambda item: item[1]["aer"]):
        rates = tenths(row["aer"], row["precision"], row["recall"])
        yield [peers.get(name, f"**`{name}`**"), *rates, str(row.get("cpu_seconds", ""))]


def alignment_scaling() -> Rows:
    yield ["", "Pairs", "CPU seconds", "Wall seconds", "MB"]
    for name in ("ibm2", "fast_align"):
        for pairs, row in result("alignment_scaling")[name].items():
            yield [f"`{name}`", f"{int(pairs):,}", *tenths(row["cpu_seconds"], row["wall_seconds"]), str(row["mb"])]
