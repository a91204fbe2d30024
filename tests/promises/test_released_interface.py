"""Each flag and Python name that the manual of 0.1.0 shows keeps working. Nothing is taken off these lists."""

import re
import runpy
from pathlib import Path

import pyarrow as pa
import pytest
from datasets import Dataset, DatasetDict

import xlmr_transfer
from tests.lookup import lookup_network
from tests.reading import write
from tests.tiny import tiny_settings
from xlmr_transfer import ProjectionConfig, ProjectionStudyConfig, Tagger, TransferConfig, UserError, load_corpus

RECIPES = Path(__file__).parents[2] / "recipes"
READING = "encoding token-column tag-column scheme map-types"
RUN = f"""{READING} quick demo output-dir overwrite arm push-to-hub private log-with development tests types test-words
    model batch-pieces train-embeddings learning-rate precision seed"""
TRAIN = f"""{RUN} parallel parallel-sentences donors recipients unlabelled methods donor-words recipient-rate-share
    vectors aligned-vectors vector-words neighbours temperature lexicons cognate-count cognate-cosine"""
BILSTM = """bilstm-vectors bilstm-encoder bilstm-vocabulary bilstm-vector-size bilstm-word-dropout no-bilstm-case
    bilstm-optimizer"""
PROJECT = f"""{RUN} {BILSTM} parallel parallel-sentences target sources taggers methods pretokenized aligner links
    source-order source-count weights no-repair selection keep-sentences no-keep-proportion no-ballots lexicons"""
COMMAND_FLAGS = {
    "train": TRAIN,
    "project": PROJECT,
    "tag": "output precision format encoding",
    "evaluate": f"{READING} precision types json",
    "export": "output precision languages encoding",
    "report": "output",
    "inspect": "json",
    "errors": f"{READING} types json",
    "score": f"{READING} predicted-column metric json",
    "convert": f"{READING} output to licence",
    "check": READING,
    "align": "method pretokenized model precision encoding",
    "push": "private",
}
RECIPE_FLAGS = {
    **dict.fromkeys(["slavic_best", "wechsel_pl", "wechsel_ru", "cognates_pl", "cognates_ru", "surgery_study"], TRAIN),
    **dict.fromkeys(["project_xlmr", "project_bilstm", "cheap_translation"], PROJECT),
    "projection_study": f"{PROJECT} targets",
    "bilstm_baseline": f"{RUN} {BILSTM} corpora control-epochs",
}


def missing(flags, help_text):
    return set(flags.split()) - set(re.findall(r"(?:^  |, )--([\w-]+)", help_text, re.MULTILINE))


@pytest.mark.parametrize("name", COMMAND_FLAGS)
def test_a_command_has_its_flags(command, name):
    assert not missing(COMMAND_FLAGS[name], command(name, "--help")[1])


@pytest.mark.parametrize("name", RECIPE_FLAGS)
def test_a_recipe_has_its_flags(name, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [name, "--help"])
    with pytest.raises(SystemExit):
        runpy.run_path(str(RECIPES / f"{name}.py"), run_name="__main__")
    assert not missing(RECIPE_FLAGS[name], capsys.readouterr().out)


@pytest.mark.parametrize(
    ("config", "flags"), [(TransferConfig, TRAIN), (ProjectionConfig, PROJECT), (ProjectionStudyConfig, PROJECT)]
)
def test_a_field_is_a_flag_with_underscores(config, flags):
    names = {flag.removeprefix("no-").replace("-", "_") for flag in flags.split()} - {"quick", "demo"}
    assert config(**{name: getattr(config(), name) for name in names}).quick().development_words == 4000


def test_a_run_gives_its_paths_and_results(tiny_run):
    assert (tiny_run.best, tiny_run.report) == (tiny_run.folder / "best", tiny_run.folder / "report.html")
    assert "entity F1" in tiny_run.results.summary() and tiny_run.results.best in tiny_run.results.selection
    assert Dataset.from_parquet(str(tiny_run.folder / "wechsel/edits.parquet")).column_names == [
        *("lang", "piece", "row", "source_pieces", "source_rows", "weights")
    ]


def test_a_tagger_has_its_methods(tmp_path):
    lookup_network().save(tmp_path / "saved")
    Tagger.from_pretrained(tmp_path / "saved", precision="float32").save_pretrained(tmp_path / "again")
    tagger, text = Tagger.from_pretrained(str(tmp_path / "again")), "To Kraków"
    entities = [{"start": 3, "end": 9, "type": "LOC", "text": "Kraków", "score": pytest.approx(0.95, abs=0.05)}]
    assert tagger.tag(text) == tagger.tag(text=text) == entities
    assert list(tagger.tag_stream(iter([text]))) == [(text, entities)]
    assert [(line, list(found)) for line, found in tagger.tag_lazily([text])] == [(text, entities)]
    write(tmp_path, {"a.conll": "To O\nKraków B-PER\n"})
    rows = load_corpus(f"{tmp_path / 'a.conll'}@all")["all"]
    assert tagger.tag_words([text.split()]) == tagger.tag_corpus(rows) == [["O", "B-LOC"]]
    assert tagger.probabilities([text.split()])[0].shape == (2, len(tagger.labels))


def test_a_corpus_loads_in_the_row():
    corpus = load_corpus("starter:pl", "starter:ru", map_types=["LOC=GPE"], seed=0)
    assert isinstance(corpus, DatasetDict) and "B-GPE" in corpus["train"].features["ner_tags"].feature.names
    assert corpus["test"].column_names == ["id", "doc_id", "lang", "tokens", "ner_tags", "text", "offsets"]
    with pytest.raises(UserError):
        load_corpus("nowhere.conll")


def test_projection_gives_a_folder_and_a_run(tiny_encoder, tmp_path):
    shared = {name: tiny_settings(tiny_encoder, tmp_path)[name] for name in ("model", "output_dir")}
    shared |= {"target": "cs", "parallel": ["starter"], "sources": ["starter:pl"], "aligner_model": tiny_encoder}
    shared |= {"source_epochs": 1, "parallel_sentences": 10}
    assert xlmr_transfer.project(ProjectionConfig(**shared)) == tmp_path / "projected"
    assert "xlmr" in xlmr_transfer.train_on_projection(ProjectionConfig(**shared, methods=["xlmr"])).results.selection


def test_the_aligners_and_the_upload_are_where_the_manual_says(tiny_encoder, tmp_path):
    from xlmr_transfer.hub.upload import push_folder
    from xlmr_transfer.projection.aligners.choice import make_aligner
    from xlmr_transfer.projection.aligners.neural import NeuralAligner
    from xlmr_transfer.projection.aligners.pharaoh import PharaohAligner

    words = pa.chunked_array([[["Anna"]]])
    for aligner in (
        make_aligner("neural", model=tiny_encoder),
        NeuralAligner(tiny_encoder, layers=1, threshold=0.01),
        PharaohAligner(write(tmp_path, {"links": "0-0\n"}) / "links"),
    ):
        assert [(link.source, link.target) for links in aligner.align(words, words) for link in links] == [(0, 0)]
    with pytest.raises(UserError, match="holds no model"):
        push_folder(tmp_path, "ada/ner")
