"""Tagging Russian raw text: a teacher and its students beside transformers' `pipeline`, Natasha and spaCy.

Times are CPU seconds on one thread. In Python they are of a loaded model; as a program, from its start to its end.
It needs `natasha`, and spaCy's `xx_ent_wiki_sm`. The plot of F1 against speed goes to docs/.

XLMR_TRANSFER_DATA=DIR OMP_NUM_THREADS=1 python benchmarks/tagging.py TEACHER EXPORT STUDENT... > results/tagging.json
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import spacy
from matplotlib.figure import Figure
from natasha import NewsEmbedding, NewsNERTagger
from transformers import pipeline

from xlmr_transfer import Tagger
from xlmr_transfer.corpora.loading import open_corpora
from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.sampling import sample
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.devices import resolve_precision
from xlmr_transfer.hub.model_files import megabytes, read_config
from xlmr_transfer.processes import tune_process
from xlmr_transfer.settings import Precision
from xlmr_transfer.text.spans import to_characters
from xlmr_transfer.text.words import join_words, spaces_before

TYPES, TIMED_WORDS, SHORT = ["LOC", "ORG", "PER"], 3000, "Анна Ахматова родилась в Одессе."
PLOT = Path(__file__).parents[1] / "docs" / "speed.png"
PIPELINE_PROGRAM = """import sys, transformers
tag = transformers.pipeline("token-classification", sys.argv[1], aggregation_strategy="simple", stride=32)
print(tag(sys.stdin.read().splitlines(), batch_size=4))"""
# A child's `ru_maxrss` starts from its parent's, so a small process stands between.
PEAK_PROGRAM = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"""

Tag = Callable[[list[str]], list[list[tuple[int, int, str]]]]


def ours(model: str, precision: Precision = "auto") -> Tag:
    tagger = Tagger.from_pretrained(model, precision=precision)
    return lambda texts: [[(e["start"], e["end"], e["type"]) for e in found] for found in tagger.tag(texts)]


def peers(teacher: str) -> dict[str, Tag]:
    stock = pipeline("token-classification", teacher, aggregation_strategy="simple", stride=32)
    natasha, nlp = NewsNERTagger(NewsEmbedding()), spacy.load("xx_ent_wiki_sm")
    return {
        "pipeline": lambda texts: [
            [(e["start"], e["end"], e["entity_group"]) for e in found] for found in stock(texts, batch_size=4)
        ],
        "Natasha": lambda texts: [[(s.start, s.stop, s.type) for s in doc.spans] for doc in natasha.map(texts)],
        "spaCy": lambda texts: [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts)],
    }


def f1(tag: Tag, sentences: list[Sentence]) -> float:
    written = [join_words(row.tokens, spaces_before(row.tokens)) for row in sentences]
    gold = {(at, *to_characters(span, written[at][1])[:3]) for at, row in enumerate(sentences) for span in row.spans}
    found = {(at, *span) for at, spans in enumerate(tag([text for text, _ in written])) for span in spans}
    found = {span for span in found if span[3] in TYPES}
    return round(200 * len(gold & found) / (len(gold) + len(found)), 1)


def seconds(tag: Tag, texts: list[str]) -> float:
    started = time.process_time()
    tag(texts)
    return round(time.process_time() - started, 4)


def as_a_program(arguments: list[str], texts: list[str]) -> dict[str, float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-S", "-c", PEAK_PROGRAM, sys.executable, *arguments]
    peak = subprocess.run(command, input="\n".join(texts), capture_output=True, text=True, check=True).stdout
    return {"seconds": round(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, 2), "peak_mb": int(peak)}


def plot(report: dict[str, dict]) -> None:
    axes = Figure(figsize=(6.5, 3.8), layout="constrained").subplots()
    for name, row in report.items():
        if "f1" in row and not name.startswith("teacher, "):
            point = row["words_per_second"], row["f1"]["uner"]
            axes.scatter(*point, color="tab:blue" if "megabytes" in row else "tab:gray")
            axes.annotate(name, point, xytext=(0, 7), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="words a CPU second", ylabel="entity F1, Russian Universal NER")
    axes.margins(0.15)
    axes.figure.savefig(PLOT, dpi=110)


def main(teacher: str, export: str, *students: str) -> None:
    news, *scored = open_corpora(["slavicner:ru", "wikiner-gold:ru", "uner:ru"], ReadOptions(types=TYPES))
    # Each case has text of its own, since our tagger remembers the words that it has split.
    rows = sample(news.split("validation"), 2 * TIMED_WORDS, seed=0)
    lines, document = [row.text for row in rows[::2]], " ".join(row.text for row in rows[1::2])
    cases = {"sentence": [SHORT], "file": lines, "document": [document]}
    models = {"teacher": teacher, "teacher, int8": export}
    models |= {f"student of {read_config(student)['num_hidden_layers']}": student for student in students}
    taggers = {name: ours(model) for name, model in models.items()}
    if resolve_precision("auto") != "float32":
        taggers["teacher, float32"] = ours(teacher, "float32")
    programs = {name: ["-m", "xlmr_transfer", "tag", model] for name, model in models.items()}
    programs["pipeline"] = ["-c", PIPELINE_PROGRAM, teacher]
    report: dict[str, dict] = {}
    for name, tag in (taggers | peers(teacher)).items():
        tag(["Москва"])
        row = report[name] = {"python": {case: seconds(tag, texts) for case, texts in cases.items()}}
        row["words_per_second"] = round(count_words(rows[::2]) / row["python"]["file"])
        if name in programs:
            row["program"] = {case: as_a_program(programs[name], texts) for case, texts in cases.items()}
        if name in models:
            row["megabytes"] = round(megabytes(models[name]))
        if name != "pipeline":
            row["f1"] = {corpus.name.source: f1(tag, corpus.scored()) for corpus in scored}
    plot(report)
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    tune_process()
    main(*sys.argv[1:])
