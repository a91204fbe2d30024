import shlex
from dataclasses import replace

import pytest
from huggingface_hub import HfApi, ModelCard
from markdown_it import MarkdownIt

from tests.hub_stand_in import WRITE_TOKEN
from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, UserError, transfer
from xlmr_transfer.cli.flags import Parser, add_settings, apply_settings
from xlmr_transfer.experiments.runs.command import command_line
from xlmr_transfer.hub.model_card import Base, model_card
from xlmr_transfer.scoring.results import Results

HOSTILE = "<script>a|b</script> `c` ```\n---\n# [d](e) _f_ {{ g }}"


def scores(f1, **more):
    return {"precision": f1, "recall": f1, "f1": f1, "support": 9} | more


def row(role, corpus, lang, licence, hub_id=None):
    counts = {"sentences": 5, "words": 50, "overlapping": 0}
    return {"role": role, "corpus": corpus, "lang": lang, "licence": licence, "hub_id": hub_id} | counts


ARMS = {"control": scores(0.5), "new": scores(0.625, difference={"value": 0.125, "low": 0.1, "high": 0.2})}
RESULTS = Results(
    key="run",
    control="control",
    best="new",
    selection={"control": 0.1, "new": 0.2},
    development={},
    tests={"gold": {"no": ARMS, "be": ARMS, "mean": ARMS}, "starter": {"pl": {"control": scores(0.987)}}},
    data=[
        row("donor", "org/news", "pl", "cc-by-4.0", "org/news"),
        row("unlabelled", "text.txt", "no", "cc-by-sa-4.0"),
        row("test", "gold", "be", "cc-by-nc-4.0"),
    ],
    settings={"model": "FacebookAI/xlm-roberta-base"},
    environment={"xlmr-transfer": "1", "torch": "2", "transformers": "3"},
    stages=[],
)


def card_of(results=RESULTS, arm="new", **changes):
    options = {"types": ["PER"], "descriptions": {"new": "It does a new thing."}, "command": "xlmr-transfer train"}
    options["base"] = Base("encoder", results.settings["model"])
    text = model_card(results, arm, **options | changes)
    HfApi()._validate_yaml(text)
    return ModelCard(text)


def test_the_metadata_comes_from_the_run():
    card = card_of()
    assert (card.data.base_model, card.data.datasets) == ("FacebookAI/xlm-roberta-base", ["org/news"])
    assert card.data.language == ["pl", "no", "be"]
    assert card.data.license == "cc-by-sa-4.0"  # the test data's is stricter, but nothing was learnt from that
    assert [example["example_title"] for example in card.data.widget] == ["pl", "be"]
    assert "It does a new thing." in card.text and "cc-by-nc-4.0" in card.text


def test_each_language_has_the_control_beside_it_and_the_starter_is_never_quoted():
    card = card_of()
    found = {(item.dataset_config, item.metric_type): item.metric_value for item in card.data.eval_results}
    assert {lang for lang, _ in found} == {"no", "be"}
    assert (found["no", "f1"], found["no", "control_f1"]) == (0.625, 0.5)
    assert "+12.5" in card.text and "98.7" not in card.content and "0.987" not in card.content


def test_bsnlp_scores_are_given_where_there_are_some():
    bsnlp = {"strict": scores(0.111), "relaxed_exact": scores(0.222), "relaxed_partial": scores(0.333)}
    tests = {"S (slavicner)": {"uk": {"control": scores(0.5, bsnlp=bsnlp)}, "mean": {"control": scores(0.5)}}}
    card = card_of(replace(RESULTS, tests=tests), "control")
    assert {item.metric_type: item.metric_value for item in card.data.eval_results}["bsnlp_relaxed_exact_f1"] == 0.222
    assert "33.3" in card.text


def test_corpora_with_like_names_keep_their_own_scores():
    tests = {name: {"be": ARMS} for name in ("навіны", "кнігі", "gold", "gold@extra")}
    assert len({item.unique_identifier for item in card_of(replace(RESULTS, tests=tests)).data.eval_results}) == 4


def test_users_text_stays_text():
    results = replace(RESULTS, tests={HOSTILE: {"be": ARMS}}, data=[row("donor", HOSTILE, "sr-Latn", HOSTILE)])
    card = card_of(results, types=[HOSTILE], command=shlex.join(["train", HOSTILE, WRITE_TOKEN]))
    blocks = MarkdownIt("commonmark").enable("table").parse(card.text)
    inline = [token for block in blocks for token in block.children or []]
    assert {token.type for token in inline} <= {"text", "softbreak", "strong_open", "strong_close"}
    assert not {"html_block", "hr"} & {block.type for block in blocks}
    assert sum(" ".join(HOSTILE.split()) in token.content for token in inline) == 4
    assert shlex.split([block for block in blocks if block.type == "fence"][-1].content) == ["train", HOSTILE, "TOKEN"]
    assert (card.data.language, card.data.license) == (["sr"], "other")


@pytest.mark.parametrize("absolute", [True, False])
def test_local_paths_shrink_to_names_even_where_they_look_like_hub_ids(absolute, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret/base").mkdir(parents=True)
    (tmp_path / "secret/my news.conll").touch()
    home = f"{tmp_path}/secret" if absolute else "secret"
    config = TransferConfig(donors=[f"{home}/my news.conll:pl", "org/news:be"], model=f"{home}/base", output_dir=home)
    card = card_of(replace(RESULTS, settings=config.as_json()), command=command_line(config))
    assert "secret" not in card.content and card.data.base_model is None
    assert "--donors 'my news.conll:pl' org/news:be" in card.text and "--model base" in card.text


def test_the_command_gives_the_same_settings():
    config = TransferConfig(
        donors=["starter:pl,ru"], methods=[], map_types=["a/b*=it's"], train_embeddings=True, seed=3
    )
    parser = Parser()
    add_settings(parser, TransferConfig())
    words = shlex.split(command_line(config).replace("\\\n", ""))
    assert apply_settings(TransferConfig(), parser.parse_args(words[2:])) == config


def test_each_folder_of_a_run_has_its_arms_card(tiny_run):
    for folder, arm in [("best", tiny_run.results.best), ("wechsel", "wechsel")]:
        card = ModelCard.load(tiny_run.folder / folder / "README.md")
        assert f"the run's **{arm}** arm. The encoder" in card.text and not card.data.eval_results


def test_new_results_refresh_the_card_and_the_same_results_keep_a_users_edits(tiny_encoder, tmp_path):
    config = TransferConfig(**tiny_settings(tiny_encoder, tmp_path, donor_epochs=1, methods=[], arm="control"))
    best = transfer(config).best
    written = (best / "model.safetensors").stat().st_mtime_ns
    (best / "README.md").write_text("mine")
    transfer(config)
    assert (best / "README.md").read_text() == "mine"
    with pytest.raises(UserError, match="was changed after"):
        transfer(replace(config, test_words=9999, arm=None))
    (best / "README.md").unlink()
    transfer(replace(config, test_words=9999, arm=None))
    assert all("--test-words 9999" in (tmp_path / name / "README.md").read_text() for name in ("best", "control"))
    assert (best / "model.safetensors").stat().st_mtime_ns == written
