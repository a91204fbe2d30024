import lzma
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models.fasttext import FastText, save_facebook_model

from tests.planning import arms_of
from tests.reading import write
from tests.tiny import tiny_settings
from xlmr_transfer import SurgeryStudyConfig, TransferConfig, UserError, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.scoring.results import Results

LANGUAGES = ("pl", "ru", "be")


@pytest.fixture
def config(tiny_encoder, tmp_path):
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path / "run", donor_epochs=1, train_embeddings=False))


def edits_of(config, method="wechsel", **changes):
    return arms_of(config, methods=[method], **changes)[method].edits()


def words_of(lang):
    return [row.tokens for row in read_starter(lang)["train"]]


def vec_file(lang, seed=0):
    words = sorted({word for sentence in words_of(lang) for word in sentence})
    rows = zip(words, np.random.default_rng(seed).normal(size=(len(words), 2)), strict=True)
    return f"{len(words)} 2\n" + "".join(f"{word} {x} {y}\n" for word, (x, y) in rows)


@pytest.mark.parametrize("vectors", ["own", "fasttext", "{lang}.vec", "{lang}.bin"])
def test_every_static_space_gives_each_recipient_finite_weights_that_add_up_to_one(config, vectors, tmp_path):
    for lang in LANGUAGES:
        write(tmp_path, {f"{lang}.vec": vec_file(lang)})
        model = FastText(words_of(lang), vector_size=4, min_count=1, bucket=50, epochs=1, workers=1)
        save_facebook_model(model, str(tmp_path / f"{lang}.bin"))
    edits = edits_of(config, vectors=str(tmp_path / vectors) if "{" in vectors else vectors, temperature=0.001)
    assert {edit.lang for edit in edits} == {"ru", "be"}
    assert [sum(edit.weights) for edit in edits] == pytest.approx([1] * len(edits))


def test_a_changed_vector_file_is_no_cached_stage(config, tmp_path):
    files = {"vectors": str(tmp_path / "{lang}.vec"), "aligned_vectors": True}
    write(tmp_path, {f"{lang}.vec": vec_file(lang) for lang in LANGUAGES})
    first = edits_of(config, **files)
    write(tmp_path, {"ru.vec": vec_file("ru", seed=1)})
    assert edits_of(config, **files) != first


def test_published_vectors_by_name_leave_alone_a_language_that_they_lack(config, tmp_path, monkeypatch):
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(tmp_path))
    for lang in LANGUAGES:
        write(tmp_path, {f"cognates/embeddings/{lang}-300-panslav.vec.xz": lzma.compress(vec_file(lang).encode())})
    assert {edit.lang for edit in edits_of(config, vectors="panslav")} == {"ru", "be"}
    write(tmp_path, {f"fasttext/vectors-aligned/wiki.{lang}.align.vec": vec_file(lang) for lang in ("pl", "ru")})
    run = transfer(replace(config, vectors="fasttext-aligned"))
    assert [log["edits"] > 0 for log in run.results.stages if "edits" in log] == [True, False]
    assert "fasttext-aligned has no be vectors, so none were used for it." in run.results.remarks


def test_random_neighbours_differ_from_wechsel_only_in_their_sources(config):
    chosen, drawn = edits_of(config, "wechsel-k3"), edits_of(config, "random", neighbours=3)
    assert [edit.row for edit in drawn] == [edit.row for edit in chosen]
    np.testing.assert_allclose([edit.weights for edit in drawn], [edit.weights for edit in chosen], atol=1e-5)
    assert np.mean([one.source_rows == other.source_rows for one, other in zip(chosen, drawn, strict=True)]) < 0.01


def test_a_users_dictionary_serves_one_recipient_and_the_others_cognates_are_induced(config, tmp_path):
    lexicon = write(tmp_path, {"words.tsv": "w\tв\n"}) / "words.tsv"
    run = transfer(replace(config, methods=["cognates"], lexicons=[f"{lexicon}:pl-ru"], arm="cognates"))
    listed, induced = run.results.remarks[-2:]
    assert "a listed cognate" in listed and "an induced cognate" in induced
    edits = edits_of(config, "cognates", lexicons=[f"{lexicon}:pl-ru"])
    assert {edit.piece: edit.source_pieces for edit in edits if edit.lang == "ru"} == {"▁в": ["▁w"], "▁В": ["▁W"]}
    assert any(edit.lang == "be" for edit in edits)
    assert "license: unknown" in (run.folder / "cognates" / "README.md").read_text()


def test_guarded_surgery_needs_no_training_and_is_never_below_the_control_on_development_data(config, monkeypatch):
    monkeypatch.setattr("xlmr_transfer.experiments.methods.guarded.STRENGTHS", (0.1, 1.0))
    results = transfer(replace(config, methods=["guarded"], recipient_epochs=20, train_embeddings=True)).results
    assert [log["title"] for log in results.stages if "words" in log] == ["donor", "control: ru"]
    scores = results.stages[-1]["scores"]
    assert len(set(scores.values())) > 1 and scores["no edit"] == results.selection["control"]
    assert results.selection["guarded"] == scores[results.stages[-1]["winner"]] >= results.selection["control"]


def test_surgery_that_chose_no_edit_is_not_said_to_need_more_sentences(config, monkeypatch):
    monkeypatch.setattr("xlmr_transfer.experiments.methods.guarded.STRENGTHS", ())
    results = transfer(replace(config, methods=["guarded"])).results
    assert "Embedding surgery: +0.0 [+0.0, +0.0] on starter. Leave the surgical methods out." in results.advice


def test_the_baseline_reads_each_language_with_a_model_of_its_own(config):
    arms = arms_of(SurgeryStudyConfig(**vars(config)), recipients=["starter:ru,cs", "be"], methods=["baseline"])
    titles = {lang: [m.title for m in arms["baseline"].reader(lang).lineage()[1:]] for lang in ("ru", "cs", "be")}
    assert titles == {"ru": ["donor", "baseline: ru"], "cs": ["donor", "baseline: cs"], "be": ["donor"]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": ["wechsel-k0"]}, "no method wechsel-k0"),
        ({"methods": ["baseline"]}, "surgery_study"),
        ({"vectors": "nowhere/{lang}.vec"}, r"no nowhere/pl\.vec"),
        ({"vectors": __file__}, r"Write \{lang\}"),
        ({"vectors": "fasttext-hub"}, r"facebook/fasttext-pl-vectors/resolve/main/model\.bin"),
        ({"vectors": "fasttext-crawl"}, r"vectors-crawl/cc\.pl\.300\.vec\.gz"),
        ({"methods": ["cognates"], "lexicons": ["words.tsv"]}, "name the languages"),
        ({"methods": ["cognates"], "lexicons": ["words.tsv:ru-pl"]}, r"no lexicon words\.tsv"),
    ],
)
def test_a_mistake_is_named_before_any_training(config, changes, message):
    with pytest.raises(UserError, match=message):
        transfer(replace(config, **changes))
    assert not list(Path(config.output_dir).glob("stages/train-*"))


def test_the_study_scores_every_method_beside_the_control(tiny_encoder, tmp_path, monkeypatch, capsys):
    flags = ["--demo", "--model", tiny_encoder, "--vectors", tiny_encoder, "--output-dir", str(tmp_path)]
    monkeypatch.setattr("sys.argv", ["study", *flags, "--donor-epochs", "1", "--recipient-epochs", "1"])
    recipe = runpy.run_path(str(Path(__file__).parents[2] / "recipes" / "surgery_study.py"), run_name="__main__")
    arms = ["control", "donors", *recipe["settings"].methods]
    assert list(Results.load(tmp_path / "pl" / "results.json").tests["starter"]["be"]) == arms
    rows = [line.split("|")[1].strip() for line in capsys.readouterr().out.splitlines() if line.startswith("|")]
    assert rows[2:] == arms
