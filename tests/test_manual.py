"""The manual's commands, run as they are written. Tiny models and the starter corpus stand in under the real names."""

import io
import json
import re
import shlex
import shutil
from ast import literal_eval
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import xlmr_transfer
from xlmr_transfer import TransferConfig
from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.published_texts import TEXTS, _line_aligned
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.settings.run import LABSE, XLM_R
from xlmr_transfer.text.spans import Span, to_characters

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
STAND_INS = {"sk": "en", "uk": "ru"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def splits(lang, *_):
    starter = read_starter(STAND_INS.get(lang, lang))
    return {split: [replace(row, lang=lang) for row in rows[:20]] for split, rows in starter.items()}


def news(lang):
    (path := Path(f"ntrex.{lang}")).write_text("".join(f"{row.text}\n" for row in splits(lang)["train"]))
    return {"": path}


@pytest.fixture
def desk(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for model in (XLM_R, LABSE):
        shutil.copytree(tiny_encoder, model)
    monkeypatch.setitem(CATALOG, "slavicner", replace(CATALOG["slavicner"], read=splits))
    monkeypatch.setitem(TEXTS, "ntrex", replace(TEXTS["ntrex"], groups=partial(_line_aligned, news)))
    shutil.copy(news("sk")[""], "news.txt")
    rows = [row for row in read_starter("en")["train"][20:] if row.spans][:30]
    Path("labels.conll").write_text("".join("".join(map("{}\t{}\n".format, r.tokens, r.tags)) + "\n" for r in rows))


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_every_command_runs(desk, command, monkeypatch, page):
    lines = [shlex.split(line, comments=True) for line in commands(ROOT / page) if "xlmr-transfer " in line]
    assert len(lines) > 1
    for words in lines:
        piped = words[1] if words[0] == "echo" else ""
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        status, output, errors = command(*words[words.index("xlmr-transfer") + 1 :])
        assert status == 0 and piped in output, errors


def correct(tasks, export, gold):
    """As a person would in Label Studio. Its export keeps the predictions beside the annotations."""
    exported = json.loads(tasks.read_text(encoding="utf-8"))
    for task in exported:
        row = gold[task["data"]["text"]]
        spans = (to_characters(span, row.offsets) for span in row.spans)
        values = [{"start": span.start, "end": span.end, "labels": [span.type]} for span in spans]
        regions = [{"from_name": "label", "to_name": "text", "type": "labels", "value": value} for value in values]
        task["annotations"] = [{"result": regions}]
    export.parent.mkdir(exist_ok=True)
    export.write_text(json.dumps(exported), encoding="utf-8")
    return [task["data"]["text"] for task in exported]


def test_the_labelling_loop_goes_round_twice(desk, command):
    gold = {row.text: row for rows in read_starter("en").values() for row in rows}
    Path("news.txt").write_text("\n".join(gold), encoding="utf-8")
    rounds = []
    for line in commands(ROOT / "docs/labelling.md"):
        _, *words = shlex.split(line)
        status, _, errors = command(*words)
        assert status == 0, errors
        if words[0] == "suggest":
            rounds.append(correct(Path(words[-1]), Path(f"labelled/round-{len(rounds) + 1}.json"), gold))
    tested = {tuple(row["tokens"]) for row in xlmr_transfer.load_corpus("labels.conll@all")["all"]}
    suggested = {tuple(gold[text].tokens) for texts in rounds for text in texts}
    assert len(suggested - tested) == 100 and "sk-2" in Path("gain.html").read_text(encoding="utf-8")


def test_the_readmes_python_finds_names_in_its_sentence(desk, capsys, monkeypatch):
    (program,) = blocks(ROOT / "README.md", "python")
    sentence = re.search(r'\.tag\("(.*)"\)', program)[1]
    words = re.findall(r"\w+|\.", sentence)
    # The tiny encoder knows no language, so the stand-in corpus has to teach it these very names.
    taught = [Sentence([*words, "i" * n], [Span(0, 2, "PER"), Span(4, 5, "LOC")]) for n in range(1, 30)]
    read = CATALOG["slavicner"].read
    entry = replace(CATALOG["slavicner"], read=lambda lang, *_: read(lang) | {"train": deepcopy(taught)})
    monkeypatch.setitem(CATALOG, "slavicner", entry)
    monkeypatch.setattr(xlmr_transfer, "TransferConfig", partial(TransferConfig, learning_rate=5e-3))
    exec(program, {})
    found = [(entity["text"], entity["type"]) for entity in literal_eval(capsys.readouterr().out)]
    assert found == [("Леся Українка", "PER"), ("Звягелі", "LOC")]


def test_the_readmes_make_targets_exist():
    targets = [line.split()[1] for line in commands(ROOT / "README.md") if line.startswith("make ")]
    assert targets == ["demo", "test"] and all(f"\n{name}:" in (ROOT / "Makefile").read_text() for name in targets)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
