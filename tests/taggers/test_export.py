import json
import logging
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from transformers import AutoTokenizer, BertConfig, BertForTokenClassification, BertTokenizer

from tests.tiny import tiny_settings
from xlmr_transfer import Tagger, TransferConfig, UserError, transfer
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.hub.model_files import read_config
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.export import export
from xlmr_transfer.taggers.trimming import pieces_to_keep, trimmed

POLISH = [row.tokens for row in read_starter("pl")["train"]]


@pytest.fixture(scope="module")
def exact(tiny_run, tmp_path_factory):
    """In float32, and cut to Polish."""
    export(str(tiny_run.best), folder := tmp_path_factory.mktemp("export"), "float32", POLISH)
    return folder


def test_a_cut_export_is_smaller_and_reads_its_language_as_before(tiny_run, exact):
    before, after = Tagger.from_pretrained(tiny_run.best, precision="float32"), Tagger.from_pretrained(exact)
    assert (
        after.backend.splitter.tokenizer.get_vocab_size()
        == read_config(exact)["vocab_size"]
        < 0.7 * len(before.backend.tokenizer)
    )
    sentences = [*POLISH[:30], [], ["i"] * 600]
    for old, new in zip(before.probabilities(sentences), after.probabilities(sentences), strict=True):
        np.testing.assert_allclose(new, old, atol=1e-4)


def test_a_name_in_another_script_still_has_its_letters(exact):
    assert "".join(AutoTokenizer.from_pretrained(exact).tokenize("Москва")) == "▁Москва"


def test_the_limit_never_costs_a_piece_of_the_text(tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    kept = pieces_to_keep(tokenizer, POLISH, most=1)
    assert set(tokenizer(" ".join(POLISH[0]))["input_ids"]) < set(kept) < set(pieces_to_keep(tokenizer, POLISH))


def test_the_commands_open_an_int8_export_like_any_model(command, tiny_encoder, tmp_path, monkeypatch):
    # Trained until it is sure, so that rounding moves few tags.
    settings = tiny_settings(tiny_encoder, tmp_path / "run", recipients=[], unlabelled=[], methods=[], donor_epochs=40)
    best = transfer(TransferConfig(**settings)).best
    monkeypatch.setattr(logging.root, "handlers", [])
    status, output, _ = command("export", best, "-o", tmp_path / "small", "--languages", "starter:pl,ru")
    assert status == 0 and "MB" in output and logging.root.handlers == []
    graph = onnx.load(tmp_path / "small/onnx/model_quantized.onnx")  # as ONNX Runtime 1.20 can open it
    assert {node.domain for node in graph.graph.node} == {""} and graph.ir_version <= 10
    assert {entry.domain: entry.version for entry in graph.opset_import}[""] <= 21
    before, after = (
        json.loads(command("evaluate", model, "starter:pl@train", "--json")[1])["f1"]
        for model in (best, tmp_path / "small")
    )
    assert before > 0.7 and after == pytest.approx(before, abs=0.03)
    card = (tmp_path / "small" / "README.md").read_text()
    assert "ONNX export in int8" in card and "license: apache-2.0" in card and "widget" not in card


def test_an_export_holds_no_local_path_and_can_be_saved_again(exact, tmp_path):
    graph = (exact / "onnx/model.onnx").read_bytes()
    assert sys.prefix.encode() not in graph and str(Path(__file__).parents[2]).encode() not in graph
    Tagger.from_pretrained(exact).save_pretrained(tmp_path)
    assert Tagger.from_pretrained(tmp_path).tag_words(POLISH) == Tagger.from_pretrained(exact).tag_words(POLISH)


def test_an_export_replaces_nothing_and_is_not_exported_again(tiny_run, exact, tmp_path):
    with pytest.raises(UserError, match="is there already"):
        export(str(tiny_run.best), tiny_run.best)
    with pytest.raises(UserError, match="folder of an encoder"):
        export(str(exact), tmp_path)


def test_a_damaged_export_is_named(exact, tmp_path):
    folder = shutil.copytree(exact, tmp_path / "model")
    (folder / "onnx/model.onnx").write_bytes((exact / "onnx/model.onnx").read_bytes()[:1000])
    with pytest.raises(UserError, match=r"cannot open .*model\.onnx"):
        Tagger.from_pretrained(folder)


def test_a_missing_extra_names_its_install_command(exact, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UserError, match=r"pip install 'xlmr-transfer\[onnx\]'"):
        Tagger.from_pretrained(exact)


def test_a_wordpiece_vocabulary_is_cut_too():
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "Москва", "##ой", "Ж", "na", "An", "##na", "other"]
    tokenizer = BertTokenizer(vocab={piece: row for row, piece in enumerate(pieces)}, do_lower_case=False)
    config = BertConfig(vocab_size=len(pieces), hidden_size=4, num_hidden_layers=1, num_attention_heads=1)
    whole, text = EncoderNetwork(BertForTokenClassification(config), tokenizer), [["Anna", "Anna"]]
    before = whole.probabilities(whole.split(text)[0])
    cut = trimmed(whole, text)
    assert cut.tokenizer.get_vocab().keys() == {*pieces[:5], "Ж", "na", "An", "##na"}
    np.testing.assert_allclose(cut.probabilities(cut.split(text)[0]), before, atol=1e-6)


def test_an_export_takes_the_place_of_one_of_format_1(exact, tmp_path):
    Tagger.from_pretrained(Path(__file__).parents[1] / "promises/version_1/export").save_pretrained(tmp_path)
    Tagger.from_pretrained(exact).save_pretrained(tmp_path)
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.onnx")] == ["onnx/model.onnx"]
