import runpy
from pathlib import Path

import pytest

from xlmr_transfer import TransferConfig
from xlmr_transfer.cli.flags import Parser, add_settings, apply_settings
from xlmr_transfer.scoring.results import Results

RECIPES = Path(__file__).parents[2] / "recipes"


def test_flags_overrule_a_preset():
    parser, config = Parser(), TransferConfig(output_dir="runs/a")
    add_settings(parser, config)
    config = apply_settings(config, parser.parse_args(["--donor-words", "9", "--quick", "--train-embeddings"]))
    assert (config.donor_words, config.recipient_words, config.train_embeddings) == (9, 4000, True)
    assert config.output_dir == "runs/a-quick"


@pytest.mark.parametrize(
    "recipe", ["wechsel_pl.py", "wechsel_ru.py", "cognates_pl.py", "cognates_ru.py", "slavic_best.py"]
)
def test_the_demo_needs_no_data_and_ends_with_tagged_sentences(recipe, tiny_encoder, tmp_path, monkeypatch, capsys):
    flags = ["--demo", "--model", tiny_encoder, "--vectors", tiny_encoder, "--donor-epochs", "1"]
    monkeypatch.setattr("sys.argv", [recipe, *flags, "--output-dir", str(tmp_path)])
    runpy.run_path(str(RECIPES / recipe), run_name="__main__")
    output = capsys.readouterr().out
    assert Results.load(tmp_path / "results.json").verdict() in output
    assert "самазвалы" in output.splitlines()[-1]
