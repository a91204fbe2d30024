import json
import shutil

import pytest
import sentencepiece
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, PreTrainedModel

from tests.lookup import LABELS, lookup_network
from xlmr_transfer import Tagger, UserError
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.hub.pretrained import load_model, load_tokenizer
from xlmr_transfer.taggers.encoder import EncoderNetwork


@pytest.fixture
def encoder(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


@pytest.mark.parametrize("lost", ["tokenizer.json", "tokenizer*"])
def test_a_tagger_with_no_vocabulary_is_refused(tmp_path, lost):
    lookup_network().save(tmp_path)
    for path in tmp_path.glob(lost):
        path.unlink()
    with pytest.raises(UserError, match=r"has no tokenizer.*tokenizer\.json"):
        Tagger.from_pretrained(tmp_path)


@pytest.mark.parametrize("kind", ["bert", "camembert", "deberta-v2", "distilbert", "modernbert", "mt5", "roberta"])
def test_no_architecture_gets_an_empty_tokenizer(tmp_path, kind):
    AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(UserError, match="tokenizer"):
        load_tokenizer(str(tmp_path))


def test_weights_under_other_names_are_refused(encoder):
    weights = load_file(encoder / "model.safetensors")
    save_file({f"wrapped.{name}": weight.clone() for name, weight in weights.items()}, encoder / "model.safetensors")
    for load in (lambda name: EncoderNetwork.with_head(name, LABELS, 0), lambda name: load_model(AutoModel, name)):
        with pytest.raises(UserError, match=r"do not fit its config\.json.*embeddings\."):
            load(str(encoder))


def test_weights_of_other_shapes_are_refused(encoder):
    settings = json.loads((encoder / "config.json").read_text())
    (encoder / "config.json").write_text(json.dumps(settings | {"intermediate_size": 8}))
    with pytest.raises(UserError, match=r"lacks 3 .*intermediate"):
        EncoderNetwork.with_head(str(encoder), LABELS, 0)


def test_a_tokenizer_that_is_only_a_sentencepiece_file_opens(encoder):
    for path in encoder.glob("tokenizer*"):
        path.unlink()
    lines = (row.text for row in read_starter("pl")["train"])
    with (path := encoder / "sentencepiece.bpe.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=file, vocab_size=200, num_threads=1, minloglevel=2
        )
    text, tokenizer = "Anna mieszka w Krakowie", EncoderNetwork.with_head(str(encoder), LABELS, 0).tokenizer
    assert tokenizer.tokenize(text) == sentencepiece.SentencePieceProcessor(str(path)).encode(text, out_type=str)


def test_no_kernel_is_fetched_from_the_hub(tiny_encoder, monkeypatch):
    asked = []
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda _, wanted, *rest: asked.append(wanted))
    load_model(AutoModel, tiny_encoder)
    assert asked == [False]
