"""Training on from a finished tagger."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard

from tests.lookup import LABELS, lookup_network
from tests.planning import arms_of
from tests.reading import labels, write
from xlmr_transfer import Tagger, TransferConfig, UserError, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.experiments.chain.plans import Pretrained, Trained
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.training.settings import TrainingSettings

RELEASED = Path(__file__).parents[1] / "promises/version_1/run/best"


def test_old_types_keep_their_rows_by_name_and_a_new_one_changes_no_tag(tmp_path):
    (parent := lookup_network()).save(tmp_path)
    wanted = label_names(["DATE", "LOC", "PER"])
    child, words = EncoderNetwork.with_head(str(tmp_path), wanted, seed=0), [["Anna", "Kowalska", "i", "Kraków"]]
    assert torch.equal(child.model.classifier.weight[list(map(wanted.index, LABELS))], parent.model.classifier.weight)
    assert Tagger(child).tag_words(words) == Tagger(parent).tag_words(words) == [["B-PER", "I-PER", "O", "B-LOC"]]


@pytest.mark.parametrize("scheme", [["O", "WHO", "LOC"], ["O", "I-WHO", "I-LOC"], ["O", "S-WHO", "S-LOC"]])
def test_a_parent_of_another_scheme_and_other_names_keeps_what_it_knew(tmp_path, scheme):
    lookup_network(scheme, {"Anna": scheme[1], "Kraków": scheme[2]}).save(tmp_path)
    config = TransferConfig(model=str(tmp_path), recipients=["starter:pl"], map_types=["WHO=PER"])
    start = Pretrained(Stages(tmp_path), config, TransferData(config).learnt_types)
    assert Tagger(start.build()).tag_words([["Anna", "i", "Kraków"]]) == [["B-PER", "O", "B-LOC"]]
    assert start.labels == label_names(["LOC", "ORG", "PER"])


def test_each_corpus_gets_the_types_that_it_leaves_out_also_beside_projected_labels(tiny_encoder, tmp_path):
    lookup_network().save(tmp_path / "parent")
    shutil.copy(RELEASED / "README.md", tmp_path / "parent")  # which says that it has learnt Polish
    write(tmp_path, {"old": labels(5, "Kraków B-LOC"), "dates": labels(5, "Kraków O\n7 B-DATE", first=5)})
    data = {"recipients": [f"{tmp_path / name}:cs" for name in ("old", "dates")], "development": ["starter:cs"]}
    text = {"parallel": ["starter"], "parallel_sentences": 5, "aligner_model": tiny_encoder, "recipient_epochs": 1}
    arms = arms_of(TransferConfig(model=str(tmp_path / "parent"), output_dir=str(tmp_path / "run"), **data, **text))
    for trained in (arms["joint"].parents[0], arms["projection"]):
        assert {tuple(row.tags) for row in trained.sentences if "7" in row.tokens} == {("O", "B-LOC", "B-DATE")}
    with pytest.raises(UserError, match="surgery"):
        arms_of(TransferConfig(model=str(tmp_path / "parent"), methods=["wechsel"], **data))


@pytest.fixture(scope="module")
def child(tmp_path_factory):
    """The new file labels only the new type, though its sentences have a place too."""
    folder = write(tmp_path_factory.mktemp("child"), {"dates.conll": labels(60, "Kraków O\nМогилёв B-DATE")})
    lookup_network(names={"Kraków": "B-LOC"}).save(folder / "parent")
    shutil.copy(RELEASED / "README.md", folder / "parent")
    settings = {"model": str(folder / "parent"), "output_dir": str(folder / "run"), "licence": "cc-by-sa-4.0"}
    rates = {"learning_rate": 1e-2, "head_learning_rate": 1e-2, "train_embeddings": True, "batch_pieces": 64}
    return transfer(TransferConfig(recipients=[f"{folder / 'dates.conll'}:sk"], **settings, **rates))


def test_a_type_is_added_with_no_donors_and_one_that_the_new_file_leaves_out_is_kept(child):
    assert Tagger.from_pretrained(child.best).tag_words([["abab", "Kraków", "Могилёв"]]) == [["O", "B-LOC", "B-DATE"]]
    assert child.results.selection["donors"] == 0 and child.results.selection[child.results.best] == 1


@pytest.mark.parametrize(("map_types", "kept"), [([], 0.7), (["LOC=CITY"], 0.7), (None, 0.6)])
def test_with_no_donors_the_encoder_is_drawn_back_and_further_with_a_new_type(tiny_run, tmp_path, map_types, kept):
    settings = {"recipients": ["starter:cs"], "recipient_words": 50, "recipient_epochs": 2, "learning_rate": 1e-2}
    if map_types is None:
        settings["recipients"] = [f"{write(tmp_path, {'dates': labels(5, '7 B-DATE')}) / 'dates'}:cs"]
    settings["map_types"] = map_types or []
    joint = arms_of(TransferConfig(model=str(tiny_run.best), output_dir=str(tmp_path), **settings))["joint"]
    final, trained, parent = (plan.build().model.state_dict() for plan in (joint, *joint.parents))
    name = "roberta.encoder.layer.0.output.dense.weight"
    torch.testing.assert_close(final[name] - parent[name], kept * (trained[name] - parent[name]))
    assert not torch.allclose(trained[name], parent[name], atol=1e-3)
    assert torch.equal(final["classifier.weight"], trained["classifier.weight"])


def test_the_card_keeps_the_parents_corpora_and_takes_the_strictest_licence(child):
    card = ModelCard.load(child.best / "README.md")
    rows = [[cell.strip() for cell in line.split("|")[1:5]] for line in card.text.splitlines() if line.startswith("|")]
    assert ["parent's donor", "starter", "pl", "apache-2.0"] in rows and card.data.license == "cc-by-sa-4.0"
    assert ["recipient", "dates.conll", "sk", "cc-by-sa-4.0"] in rows and "parent's test" not in card.text


def test_a_grandchild_is_scored_only_on_new_sentences_and_remembers_all_that_was_learnt(child, tmp_path):
    grown = write(tmp_path, {"dates.conll": labels(66, "Kraków O\nМогилёв B-DATE")}) / "dates.conll"
    config = TransferConfig(model=str(child.best), recipients=[f"{grown}:sk"], recipient_epochs=1)
    data = TransferData(config)
    assert (len(data.development[0].sentences), len(data.recipients[0].labelled)) == (6, 66)
    assert [row["corpus"] for row in data.described if row["role"] == "parent's model"] == ["parent", "best"]
    start = Pretrained(Stages(tmp_path), config, data.learnt_types)
    assert start.learnt() == set(json.loads((child.best / "learnt.json").read_text())["sentences"]) != set()


def test_an_encoder_alone_still_needs_donors(tiny_encoder):
    with pytest.raises(UserError, match="--donors"):
        transfer(TransferConfig(model=tiny_encoder, recipients=["starter:pl"]))


def test_embeddings_that_one_stage_trained_survive_a_later_one_that_freezes_them(tiny_encoder, tmp_path):
    rows, config = read_starter("pl")["train"][:5], TransferConfig(model=tiny_encoder)
    first = Trained(
        Pretrained(Stages(tmp_path), config, ["LOC", "ORG", "PER"]), "a", rows, TrainingSettings(train_embeddings=True)
    )
    second = Trained(first, "b", rows, TrainingSettings())
    fresh, cached = second.build(), second.build()
    torch.testing.assert_close(cached.state_dict(), fresh.state_dict(), atol=0, rtol=0)
