from collections import Counter
from dataclasses import replace

import pytest

from tests.planning import arms_of
from tests.reading import labels, write
from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, transfer
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.experiments.comparison.run_folder import open_stages
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.runs.transfer import settle


@pytest.fixture
def config(tiny_encoder, tmp_path):
    settings = tiny_settings(tiny_encoder, tmp_path, donor_epochs=1, unlabelled=[], aligner_model=tiny_encoder)
    return TransferConfig(**settings | {"methods": TransferConfig().methods})


def test_the_methods_follow_from_what_the_user_has(config):
    assert list(arms_of(config, recipients=["be"])) == ["control"]
    assert list(arms_of(config)) == ["control", "donors", "joint"]


@pytest.mark.parametrize(("sentences", "epochs"), [(20_000, 3), (3000, 12), (100, 20)])
def test_a_small_donor_gets_more_epochs(config, tmp_path, sentences, epochs):
    donor = write(tmp_path, {"a.conll": "Jan B-PER\nje O\n\n" * sentences}) / "a.conll"
    arms = arms_of(config, donors=[f"{donor}:pl@all"], donor_epochs=None)
    assert arms["control"].parents[0].settings.epochs == epochs


def test_joint_training_goes_on_from_the_donors_and_repeats_a_few_recipient_sentences(config):
    arms = arms_of(config, recipients=["starter:ru,cs"], recipient_words=100)
    assert arms["joint"].parents[0].title == "donor"
    repeats = Counter((row.lang, row.id) for row in arms["joint"].sentences)
    assert {(lang, times) for (lang, _), times in repeats.items()} == {("pl", 1), ("ru", 30), ("cs", 30)}


def test_parallel_text_is_projected_from_the_three_nearest_labelled_languages(config):
    run = transfer(replace(config, donors=["starter:en,pl,cs"], parallel=["starter"], parallel_sentences=20))
    assert list(run.results.selection) == ["control", "donors", "joint", "projection"]
    assert [rung["against"] for rung in run.results.ladder] == [None, "donors", "joint"]
    assert any(remark.startswith("Projection into be. Sources: ru, pl, cs.") for remark in run.results.remarks)
    assert "One sentence's links and votes" in run.report.read_text()


def test_what_would_go_unused_is_said(config):
    data, _ = settle(replace(config, unlabelled=["starter:be"], parallel=["starter"], methods=["joint"]))
    assert [remark.rpartition(": ")[2] for remark in data.remarks[-2:]] == [
        "--methods joint projection.",
        "--methods joint self-training.",
    ]
    assert "unlabelled" not in [part["role"] for part in data.described]
    with pytest.raises(UserError, match="--parallel has no text in a language of --recipients"):
        TransferData(replace(config, parallel=["starter"], recipients=["mk"]))


def test_each_recipient_gets_the_parallel_text_that_has_it(config, tmp_path):
    write(tmp_path, {"a.rue": "Добрый день\n", "a.pl": "Dzień dobry\n"})
    parallel = ["starter", f"{tmp_path / 'a.rue'}:rue", f"{tmp_path / 'a.pl'}:pl"]
    data = TransferData(replace(config, recipients=["be", "rue", "mk"], parallel=parallel))
    assert [(text.target, len(text.lines)) for text in data.parallel] == [("be", 140), ("rue", 1)]


@pytest.mark.parametrize(("sentences", "chooser"), [(100, "mine.conll (cross-validated)"), (20, "donor.conll")])
def test_files_of_no_named_language_are_not_taken_for_one(tmp_path, sentences, chooser):
    write(tmp_path, {"donor.conll": labels(1000, first=100), "mine.conll": labels(sentences)})
    data = TransferData(TransferConfig(donors=[tmp_path / "donor.conll"], recipients=[tmp_path / "mine.conll"]))
    assert [part.corpus for part in data.development] == [chooser]
    assert len(data.recipients[0].labelled) == sentences


def test_a_corpus_in_both_roles_has_one_say(config):
    data = TransferData(replace(config, donors=["starter:pl,ru"], recipients=["starter:pl"]))
    assert [part.name for part in data.development] == ["starter pl"]


def test_a_run_folder_may_be_named_for_its_language(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "be" / "stages").mkdir(parents=True)
    assert not CorpusName("be").is_language_code
    with open_stages(replace(config, output_dir="be")):
        pass
    assert [language.code for language in TransferData(config).recipients] == ["ru", "be"]
