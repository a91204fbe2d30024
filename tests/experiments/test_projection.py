import json
import runpy
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.lookup import lookup_network
from tests.reading import opened, pairs, write
from xlmr_transfer import ProjectionConfig, UserError, load_corpus, project, train_on_projection
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.experiments.chain import teaching
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.runs import projection_study
from xlmr_transfer.ownership import RECORD_FILE
from xlmr_transfer.text.spans import label_names, to_spans
from xlmr_transfer.training.examples import word_targets

RECIPES = Path(__file__).parents[2] / "recipes"
FILES = {
    "text.pl": f"Anna Kowalska zna Kraków\n\nWarszawa śpi\n{'i ' * 700}Warszawa\nKraków\n",
    "text.cs": f"Krakov zná Anna Kowalská\nVaršava\nVaršava spí\n{'a ' * 700}Varšava\n\n",
    "links": "0-2 1-3 2-1 3-0\n\n0-0 1-1\n700-700\n\n",
}


@pytest.fixture
def config(tmp_path):
    lookup_network().save(write(tmp_path, FILES) / "tagger")
    return ProjectionConfig(
        target="cs",
        parallel=[str(tmp_path / "text")],
        taggers=[f"{tmp_path / 'tagger'}:pl"],
        links=[f"{tmp_path / 'links'}:pl"],
        pretokenized=True,
        precision="float32",
        output_dir=str(tmp_path / "run"),
    )


def test_an_empty_side_is_never_all_outside_data_and_a_long_one_keeps_its_entity(config):
    folder = project(config)
    assert pairs(opened(folder)) == [
        "Krakov/B-LOC zná Anna/B-PER Kowalská/I-PER",
        "Varšava/B-LOC spí",
        "a " * 700 + "Varšava/B-LOC",
    ]
    rows = load_corpus(folder)["train"]
    assert rows["id"][:] == ["cs-1", "cs-3", "cs-4"] and rows["coverage"][:] == [1, 1, 0.0014]
    assert rows[0]["ballots"][0][1] > 0.9
    assert "The labels are automatic" in (folder / "README.md").read_text()


def test_the_report_draws_a_sentence_with_its_links_and_votes(config):
    page = (project(config).parent / "report.html").read_text()
    assert page.count("<line ") == 4 and ">Kowalská</text>" in page and ">Kowalska</text>" in page


def test_ballots_survive_json_lines_and_follow_a_renamed_type(config, command, tmp_path):
    folder = project(config)
    command("convert", folder, "--to", "jsonl", "-o", tmp_path / "a.jsonl")
    assert opened(tmp_path / "a.jsonl").split("all") == opened(folder).split("all")
    ballots = opened(folder, map_types=["LOC=GPE", "PER=O"]).split("all")[0].ballots
    assert ballots["GPE"][0] > 0.9 and ballots["O"][2] > 0.9 and "PER" not in ballots


def test_ballots_give_the_types_to_learn_and_tags_the_boundaries():
    ballots = {"O": [0.25, 0, 0.5], "PER": [0.75, 0.5, 0.25], "LOC": [0, 0.5, 0], "MISC": [0, 0, 0.25]}
    sentence = Sentence(["a", "b", "c"], to_spans(["B-PER", "I-PER", "O"]), ballots=ballots)
    assert word_targets(sentence, label_names(["LOC", "PER"])).tolist() == [
        [0.25, 0, 0, 0.75, 0],
        [0, 0, 0.5, 0, 0.5],
        [0.75, 0, 0, 0.25, 0],
    ]


def test_a_scored_sentence_is_not_projected_and_source_tags_are_cached(config, tmp_path, monkeypatch):
    project(config)
    monkeypatch.setattr(teaching, "Tagger", None)
    test = write(tmp_path, {"test.conll": "VARŠAVA B-LOC\nspí O\n! O\n"}) / "test.conll"
    assert load_corpus(project(replace(config, tests=[f"{test}:cs"])))["train"]["id"][:] == ["cs-1", "cs-4"]


def test_an_encoder_learns_from_a_finished_tagger_and_is_shown_beside_it(config, tiny_encoder):
    run = train_on_projection(replace(config, methods=["xlmr"], model=tiny_encoder, development=["starter:pl"]))
    assert list(run.results.selection) == ["control", "xlmr"]
    assert "No cs labels took part: the choice was made on pl." in run.results.remarks


def test_a_finished_control_is_scored_under_its_renamed_types_and_is_called_a_copy(config, tiny_encoder, tmp_path):
    gold = write(tmp_path, {"gold": "Anna B-WHO\nśpi O\n"}) / "gold"
    changes = {"methods": ["xlmr"], "model": tiny_encoder, "development": [f"{gold}:pl"], "map_types": ["PER=WHO"]}
    changes["arm"] = "control"
    run = train_on_projection(replace(config, **changes))
    assert run.results.selection["control"] == 1
    card = (run.folder / "control/README.md").read_text()
    assert "A copy of tagger" in card and "bi-LSTM" not in card and "No cs labels took part" in card
    corpus = (run.folder / "projected" / "cs" / "train.parquet").read_bytes()
    with pytest.raises(UserError, match="--overwrite"):
        train_on_projection(replace(config, **changes, keep_sentences=1))
    assert (run.folder / "projected" / "cs" / "train.parquet").read_bytes() == corpus


@pytest.mark.parametrize("methods", [[], ["xlmr"]])
def test_corrected_tags_are_not_projected_over(config, tiny_encoder, monkeypatch, methods):
    path = project(config) / "cs" / "train.parquet"
    pq.write_table(pq.read_table(path).slice(1), path)
    monkeypatch.setattr(Stages, "has", None)
    config = replace(config, methods=methods, model=tiny_encoder, development=["starter:pl"], overwrite=True)
    with pytest.raises(UserError, match=r"train\.parquet was changed"):
        (train_on_projection if methods else project)(config)


def test_a_projection_with_no_record_is_replaced_only_if_asked(config):
    (project(config) / RECORD_FILE).unlink()
    with pytest.raises(UserError, match="--overwrite"):
        project(config)
    assert (project(replace(config, overwrite=True)) / RECORD_FILE).exists()


def test_a_line_that_holds_a_scored_sentence_is_not_projected(config, tmp_path):
    files = {
        "text.pl": "Anna śpi. Kraków też.\nAnna\n",
        "text.cs": "Anna spí. Krakov také.\nAnna\n",
        "links": "0-0\n0-0\n",
    }
    write(tmp_path, files | {"test": "Krakov B-LOC\ntaké O\n"})
    assert pairs(opened(project(replace(config, tests=[f"{tmp_path / 'test'}:cs"])))) == ["Anna/B-PER"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"target": ""}, "--target"),
        ({"taggers": []}, "no labels to project"),
        ({"taggers": ["model"]}, "needs its language"),
        ({"taggers": ["model:de"]}, "none of the source languages"),
        ({"parallel": ["nowhere"]}, "there is no nowhere"),
        ({"pretokenized": False}, "--pretokenized"),
        ({"links": ["links:cs"]}, "cs is none of pl"),
        ({"types": ["GENE"]}, "none of the types"),
    ],
)
def test_mistakes_are_named(config, changes, message):
    with pytest.raises(UserError, match=message):
        project(replace(config, **changes))


@pytest.fixture(scope="module")
def demo(tiny_encoder, tmp_path_factory):
    """Runs a recipe's demo on tiny models. They share a folder, and so their stages."""
    folder = tmp_path_factory.mktemp("demo")
    tiny = [f"--{flag}={tiny_encoder}" for flag in ("model", "aligner-model", "bilstm-encoder")]
    small = ["--bilstm-size=8", "--bilstm-epochs=1", "--precision=float32", f"--output-dir={folder}", "--overwrite"]

    def run(recipe, *flags):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.argv", [recipe, "--demo", *tiny, *small, *flags])
            runpy.run_path(str(RECIPES / f"{recipe}.py"), run_name="__main__")
        return folder

    return run


@pytest.mark.parametrize(
    ("recipe", "arms"),
    [
        ("project_bilstm", ["bilstm"]),
        ("project_xlmr", ["xlmr"]),
        ("cheap_translation", ["translation", "bilstm", "inverted-index"]),
    ],
)
def test_each_demo_needs_no_data_and_has_zero_shot_transfer_as_its_control(demo, recipe, arms, capsys):
    results = json.loads((demo(recipe) / "results.json").read_text())
    assert list(results["tests"]["starter"]["cs"]) == ["control", *arms]
    assert "Entities per thousand words" in capsys.readouterr().err


def test_projected_labels_can_go_with_inverted_index_vectors(demo):
    results = json.loads((demo("project_bilstm", "--bilstm-vectors=inverted-index") / "results.json").read_text())
    assert results["tests"]["starter"]["cs"]["bilstm"]["support"] > 0


def test_the_study_chooses_on_development_data_and_draws_the_figures(demo, capsys, monkeypatch):
    test_words = [row.tokens for row in read_starter("cs")["test"]]

    def right_on_test_data_alone(model, parts, title):
        return [[row.spans if row.tokens in test_words else [] for row in part.sentences] for part in parts]

    monkeypatch.setattr(projection_study, "predict", right_on_test_data_alone)
    folder = demo("projection_study")
    (case,) = json.loads((folder / "study.json").read_text())["cases"]
    curve = [point["f1"] for point in case["orders"][case["best_order"]]]
    assert curve == [0, 0, 0] and case["test"]["best_count"]["f1"] == 1
    assert list(case["weights"]) == ["none", "link", "tagger", "both"]
    assert (folder / "report.html").read_text().count("<img") == 3
    assert "| starter " in capsys.readouterr().out
