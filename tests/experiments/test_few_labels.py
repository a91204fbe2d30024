"""A small set of labels is cross-validated, learnt whole, and never passed off as a test."""

import json
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.planning import arms_of
from tests.reading import labels, write
from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, transfer
from xlmr_transfer.corpora.sampling import fingerprints
from xlmr_transfer.experiments.chain.plans import Trained
from xlmr_transfer.experiments.comparison.ladder import winner
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import projection
from xlmr_transfer.experiments.methods.joint import passes, rate_share
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.scoring.results import Step


@pytest.fixture
def config(tiny_encoder, tmp_path):
    write(tmp_path, {"mine.conll": labels(60)})
    changes = {"recipients": [f"{tmp_path / 'mine.conll'}:sk"], "unlabelled": [], "methods": ["joint"]}
    return TransferConfig(**tiny_settings(tiny_encoder, tmp_path / "run", **changes))


@pytest.fixture(scope="module")
def run(tiny_encoder, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("few"), {"mine.conll": labels(60), "more.conll": labels(70)})
    changes = {"recipients": [f"{folder / 'mine.conll'}:sk"], "unlabelled": [], "methods": ["joint"]}
    return transfer(TransferConfig(**tiny_settings(tiny_encoder, folder / "run", **changes, licence="CC0 1.0")))


@pytest.mark.parametrize(("words", "expected"), [(20, 30), (2000, 10), (20_000, 3), (100_000, 1), (10**7, 1)])
def test_fewer_labels_get_more_passes(words, expected):
    assert passes(words) == expected


def test_the_flags_overrule_the_schedule_and_the_control_keeps_the_papers(config):
    def schedule(model):
        rate, _ = model.settings.peak_rates(frozen=0, hidden_size=768)
        return Counter(row.lang for row in model.sentences)["sk"] * model.settings.epochs, rate

    by_default, given = arms_of(config), arms_of(config, recipient_epochs=2, recipient_rate_share=0.5)
    assert [schedule(by_default[arm]) for arm in ("control", "joint")] == [(60, 2e-3), (60 * 30, 2e-3)]
    assert [rate_share(epochs) for epochs in (1, 2, 12, 20, 60)] == [0.4, 1, 1, 0.6, 0.4]
    assert schedule(given["control"]) == schedule(given["joint"]) == (120, 2.5e-3)


def test_no_fold_is_learnt_by_the_model_that_tags_it_and_the_last_model_learns_all(config, tmp_path):
    overlapping = write(tmp_path, {"donor.conll": labels(80)}) / "donor.conll"
    config = replace(config, donors=["starter:pl", f"{overlapping}:cs@all"])
    (part,), joint = TransferData(config).development, arms_of(config)["joint"]

    def learnt(model):
        return fingerprints(row for plan in model.lineage() if isinstance(plan, Trained) for row in plan.sentences)

    everything = set().union(*part.folds)
    assert sorted(map(len, part.folds)) == [20, 20, 20] and everything <= learnt(joint)
    assert [everything - learnt(model) for model in joint.folds] == part.folds


@pytest.mark.parametrize(("sentences", "folds", "trained_on"), [(500, 2, 500), (1500, 1, 1500), (3000, 0, None)])
def test_more_labels_need_fewer_folds_and_many_are_split(config, tmp_path, sentences, folds, trained_on):
    write(tmp_path, {"mine.conll": labels(sentences)})
    data = TransferData(config)
    assert [len(part.folds) for part in data.development] == [folds] and bool(data.tests) == (not folds)
    assert len(data.recipients[0].labelled) == (trained_on or pytest.approx(2100, abs=70))


def test_the_ladder_shows_what_the_labels_gained_on_sentences_that_were_held_out(run):
    donors, labelled = run.results.ladder
    assert [(rung["arm"], rung["against"]) for rung in run.results.ladder] == [("donors", None), ("joint", "donors")]
    before, after = (rung["scores"]["mine.conll (cross-validated)"] for rung in (donors, labelled))
    assert before["f1"] < 0.5 and after["f1"] > 0.9 and after["difference"]["low"] > 0.4
    assert after["difference"]["value"] == pytest.approx(after["f1"] - before["f1"])
    assert run.results.advice[0].startswith("Your labels: +") and "suggest" in run.results.advice[0]
    for text in (run.results.summary(), run.report.read_text(), (run.best / "README.md").read_text()):
        assert "What helped" in text and "+ your labels" in text
    assert [row["licence"] for row in run.results.data if row["role"] == "recipient"] == ["cc0-1.0"]


def test_evaluate_scores_only_what_the_model_has_not_learnt(run, command):
    mine, more = (run.folder.with_name(name) for name in ("mine.conll", "more.conll"))
    for corpus in (mine, f"{mine}@test"):
        status, output, errors = command("evaluate", run.best, corpus)
        assert (status, output) == (1, "") and "cannot test it" in errors
    _, output, errors = command("evaluate", run.best, more, "--json")
    assert json.loads(output)["support"] == 10 and "60 × sentence that the model learnt from" in errors
    assert "no test score" in command("evaluate", run.best, f"{mine}@train")[2]


def test_two_runs_are_compared_on_the_held_out_sentences_that_they_share(run, config, tmp_path, command):
    more = run.folder.with_name("more.conll")
    zero_shot = transfer(replace(config, recipients=["sk"], tests=[f"{more}:sk"], donor_epochs=1)).folder
    *_, row = command("report", zero_shot, run.folder)[1].splitlines()
    _, lang, shared, before, after, gain = (cell.strip() for cell in row.strip("|").split("|"))
    assert (lang, shared) == ("sk", "60") and float(before) < 50 and float(after) > 90
    assert float(gain.split()[0]) == pytest.approx(float(after) - float(before), abs=0.11)
    command("report", zero_shot, run.folder, "-o", tmp_path / "both.html")
    assert gain in (tmp_path / "both.html").read_text()


def test_a_donor_that_was_asked_for_whole_lends_sentences_when_nothing_else_can_choose(config, tmp_path):
    write(tmp_path, {"donor.conll": labels(1000, first=100), "mine.conll": labels(10)})
    data = TransferData(replace(config, donors=[f"{tmp_path / 'donor.conll'}:cs@all"]))
    (lent,) = data.development
    assert lent.lang == "cs" and len(lent.sentences) + len(data.donors[0].labelled) == 1000 > len(lent.sentences) > 50
    assert len(data.recipients[0].labelled) == 10
    assert [(part.lang, len(part.sentences), len(part.folds)) for part in data.tests] == [("sk", 10, 3)]
    assert TransferData(replace(config, donors=[f"{tmp_path / 'donor.conll'}:cs@train"], recipients=["sk"])).development


def test_labels_that_are_not_learnt_keep_a_test_split(config):
    assert [(part.lang, part.folds) for part in TransferData(replace(config, recipient_words=0)).tests] == [("sk", ())]


@pytest.mark.parametrize(
    ("development", "warning", "best"), [("pl", None, "projection"), ("be", None, "control"), ("pl", "poor", "control")]
)
def test_only_its_own_language_may_judge_projection_of_sound_text(config, monkeypatch, development, warning, best):
    corpus = SimpleNamespace(
        projector=SimpleNamespace(parallel=SimpleNamespace(target="be")), remarks=[], warning=warning
    )
    monkeypatch.setattr(projection, "ProjectedCorpus", lambda _: corpus)
    data = TransferData(
        replace(config, recipients=["be"], development=[f"starter:{development}@test"], tests=["starter:en"])
    )
    projection.projected_corpora(Bench(data, None, {projection.projectors: [None]}))
    steps = {"control": Step.DONORS, "projection": Step.PARALLEL}
    assert winner(data, steps, {"control": 0.9, "projection": 0.8}) == best


@pytest.mark.parametrize(
    ("mine", "donor", "best"),
    [(60, 1000, "control"), (10, 1000, "joint"), (10, 100, "joint")],
    ids=["its own labels choose", "another language does not judge its labels", "a handful chooses nothing"],
)
def test_what_may_choose_the_model(config, tmp_path, mine, donor, best):
    write(tmp_path, {"donor.conll": labels(donor, first=100), "mine.conll": labels(mine)})
    data = TransferData(replace(config, donors=[f"{tmp_path / 'donor.conll'}:cs"]))
    steps = {"control": Step.LABELS, "donors": Step.DONORS, "joint": Step.LABELS}
    assert winner(data, steps, {"control": 0.8, "donors": 0.9, "joint": 0.7}) == best
    assert any("too few to choose" in remark for remark in data.remarks) == (donor == 100)
