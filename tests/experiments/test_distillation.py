import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest
from huggingface_hub import ModelCard

from tests.lookup import NAMES
from xlmr_transfer import DistilConfig, Tagger, UserError, distil
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.devices import device
from xlmr_transfer.experiments.chain import plans, teaching
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.data.distillation import DistilData
from xlmr_transfer.experiments.methods import student
from xlmr_transfer.hub.contents import contents_of
from xlmr_transfer.text.spans import Span

TESTED = "Kraków ma Anna Kowalska"


@pytest.fixture(scope="module")
def config(lookup_model, tmp_path_factory):
    """The teacher tags by a table. The student starts from the same encoder, under a new head."""
    from tests.lookup import lookup_network

    folder, words = tmp_path_factory.mktemp("distil"), ["Anna Kowalska", "Kraków", "Warszawa", "ma", "to", "i", "nie"]
    lookup_network().model.base_model.save_pretrained(folder / "encoder")
    lookup_network().tokenizer.save_pretrained(folder / "encoder")
    lines = [" ".join(row) for row in np.random.default_rng(0).choice(words, (150, 5))] + [TESTED]
    (folder / "news.jsonl").write_text("".join(json.dumps({"id": 7, "text": line}) + "\n" for line in lines))
    (folder / "test.conll").write_text("Kraków B-LOC\nma O\nAnna B-PER\nKowalska I-PER\n", encoding="utf-8")
    return DistilConfig(
        model=str(lookup_model),
        student=str(folder / "encoder"),
        unlabelled=[str(folder / "news.jsonl")],
        tests=[f"{folder / 'test.conll'}:pl"],
        output_dir=str(folder / "small"),
        layers=1,
        learning_rate=5e-3,
        head_learning_rate=2e-2,
        batch_pieces=128,
    )


@pytest.fixture(scope="module")
def results(config):
    return distil(config)


def test_the_student_tags_as_its_teacher_and_is_reported_beside_it(config, results):
    found = Tagger.from_pretrained(config.output_dir).tag(TESTED)
    assert [(entity["text"], entity["type"]) for entity in found] == [("Kraków", "LOC"), ("Anna Kowalska", "PER")]
    assert results.rows()[1:3] == [
        ["test F1, test.conll", "100.0", "100.0"],
        ["agreement on held-out text, as F1", "", "100.0"],
    ]
    saved = json.loads(Path(config.output_dir, "distillation.json").read_text())
    assert saved["format"] == 1 and min(*saved["words_per_second"].values(), *saved["megabytes"].values()) > 0


def test_the_folder_is_an_export_with_a_card_that_names_no_local_path(config, results):
    folder = Path(config.output_dir)
    files = ["README.md", "config.json", "onnx/model_quantized.onnx", "tokenizer.json", "tokenizer_config.json"]
    assert sorted(contents_of(folder).files) == files and not list(folder.glob("stages/*-*"))
    card = ModelCard.load(folder / "README.md")
    assert card.data.license == "unknown" and "| unlabelled" in card.text and "xlmr-transfer distil lookup" in card.text
    assert str(folder.parents[1]) not in card.content + (folder / "config.json").read_text()


def test_the_student_reads_no_scored_sentence_and_only_the_text_of_records(config):
    data = DistilData(config)
    text, unread = ({" ".join(row.tokens) for row in rows} for rows in (data.text, data.unread))
    assert len(text) > 100 and unread and not text & {TESTED, *unread}
    assert {word for line in text for word in line.split()} <= {*NAMES, "ma", "to", "i", "nie"}


def test_the_lessons_are_the_teachers_spans_and_probabilities_of_the_wanted_types(config, tmp_path):
    teacher = plans.Finished(Stages(tmp_path), config, config.model)
    (row,) = teaching.labelled_by(teacher, ["PER"], [Sentence(TESTED.split(), [])], "")
    assert row.spans == [Span(2, 4, "PER")] and row.is_guess
    assert row.ballots["PER"] == pytest.approx([0.03, 0.03, 0.95, 0.95], abs=0.02)


def test_a_log_shows_how_far_the_teacher_is_through_all_the_text(config, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(teaching, "_SENTENCES_OF_A_STAGE", 2)
    teacher = plans.Finished(Stages(tmp_path), config, config.model)
    teaching.labelled_by(teacher, ["PER"], [Sentence([name], []) for name in "ABCDE"], "labels")
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("labels: 100%") and " 5/5 " in last


def test_a_stopped_run_does_not_ask_the_teacher_again(config, tmp_path, monkeypatch):
    config = replace(config, output_dir=str(tmp_path))

    def stop(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(plans, "train", stop)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            distil(config)
        monkeypatch.setattr(teaching, "Tagger", None)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "needs text to learn from"),
        (["--unlabelled", "nowhere.txt"], "neither a file"),
        (["--layers", "2"], "has only 1"),
        (["--unlabelled", "{plain}"], "finds no entity"),
        (["--unlabelled", "{short}"], "too little text"),
    ],
)
def test_bad_input_is_named(command, config, tmp_path, flags, message):
    (tmp_path / "plain.txt").write_text("".join(f"Nie {'i ' * count}\n" for count in range(20)))
    (tmp_path / "short.txt").write_text("Kraków", encoding="utf-8")
    flags = [flag.format(plain=tmp_path / "plain.txt", short=tmp_path / "short.txt") for flag in flags]
    shared = ["--student", config.student, "--layers", 1, "-o", tmp_path / "out"]
    status, _, errors = command("distil", config.model, *shared, *flags)
    assert status == 1 and message in errors.splitlines()[-1]


def test_no_model_is_replaced_unasked_and_no_edit_ever(config, results, tmp_path):
    with pytest.raises(UserError, match="--overwrite"):
        distil(config)
    with pytest.raises(UserError, match="would replace it"):
        distil(replace(config, output_dir=config.model, overwrite=True))
    with pytest.raises(UserError, match="no trained tagger"):
        distil(replace(config, model=config.student, output_dir=str(tmp_path / "new")))
    folder = shutil.copytree(config.output_dir, tmp_path / "copy")
    (folder / "README.md").write_text("mine")
    with pytest.raises(UserError, match="would be lost"):
        distil(replace(config, output_dir=str(folder), overwrite=True))


def test_the_recipes_demo_needs_no_data(config, tiny_encoder, tmp_path, monkeypatch, capsys):
    flags = ["--demo", "--model", config.model, "--student", tiny_encoder, "--layers", "1", "--epochs", "1"]
    monkeypatch.setattr("sys.argv", ["recipe", *flags, "--output-dir", str(tmp_path)])
    runpy.run_path(str(Path(__file__).parents[2] / "recipes/slavic_small.py"), run_name="__main__")
    assert "development F1, starter" in capsys.readouterr().out and Tagger.from_pretrained(tmp_path).types


def test_a_published_corpus_with_no_splits_gives_all_its_text(config, real_data):
    data = DistilData(replace(config, unlabelled=["wikigold:en"]))
    assert 30_000 < sum(len(row.tokens) for row in data.text) < 40_000


def test_much_text_is_labelled_by_an_export_of_the_teacher_with_its_types_renamed_once(config, tmp_path, monkeypatch):
    labellers = []

    def label(model, *others):
        labellers.append((type(model.build()).__name__, teaching.labelled_by(model, *others)))
        raise KeyboardInterrupt

    monkeypatch.setattr(student, "labelled_by", label)
    monkeypatch.setattr(plans, "resolve_precision", lambda _: "float32")
    for words in (10**9, 1):
        monkeypatch.setattr(student, "_WORDS_WORTH_AN_EXPORT", words)
        with pytest.raises(KeyboardInterrupt):
            distil(replace(config, output_dir=str(tmp_path), map_types=["PER=LOC", "LOC=PER"]))
    assert [name for name, _ in labellers] == ["EncoderNetwork", "OnnxBackend" if device().type == "cpu" else ANY]
    exact, rounded = ([row.spans for row in rows] for _, rows in labellers)
    assert exact == rounded
