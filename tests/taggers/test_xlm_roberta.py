import shutil

from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import label_names, to_spans
from xlmr_transfer.text.words import split_words
from xlmr_transfer.training.loop import train
from xlmr_transfer.training.settings import TrainingSettings

# Neither name is in the starter corpus.
CASES = [
    ("Летась мы пераехалі ў Магілёў і засталіся там.", "Магілёў", "LOC"),
    ("Моя сестра уже три года работает в «Газпроме».", "Газпроме", "ORG"),
]


def test_a_briefly_trained_xlm_roberta_gives_whole_names_in_the_stock_pipeline_and_in_ours(tmp_path, request):
    folder = tmp_path / "model"
    request.addfinalizer(lambda: shutil.rmtree(folder, ignore_errors=True))  # a gigabyte, which pytest would keep
    network = EncoderNetwork.with_head("FacebookAI/xlm-roberta-base", label_names(["PER", "LOC", "ORG"]), seed=0)
    network.precision = "auto"
    sentences = [row for lang in ("ru", "be") for row in read_starter(lang)["train"] if row.spans]
    # With the lower half frozen, as in a run on so few words. With all layers, rounding decides if it settles.
    settings = TrainingSettings(epochs=5, frozen_layers=None, head_learning_rate=2e-3)
    train(network, sentences, settings, tmp_path / "checkpoint")
    network.save(folder)

    tokenizer = AutoTokenizer.from_pretrained(folder)
    assert tokenizer.tokenize("Магілёў")[0] == "▁"
    assert tokenizer.tokenize("«Газпроме».")[-1] == "»."
    model = AutoModelForTokenClassification.from_pretrained(folder)
    stock = pipeline("token-classification", model=model, tokenizer=tokenizer, aggregation_strategy="simple")
    tagger = Tagger.from_pretrained(folder)
    for text, name, type_ in CASES:
        assert [(text[found["start"] : found["end"]], found["entity_group"]) for found in stock(text)] == [
            (name, type_)
        ]
        assert [(found["text"], found["type"]) for found in tagger.tag(text)] == [(name, type_)]
        words = [text[start:end] for start, end in split_words(text)]
        spans = to_spans(tagger.tag_words([words])[0])
        assert [(words[span.start : span.end], span.type) for span in spans] == [([name], type_)]

    # The real normaliser turns full-width brackets into plain ones.
    (pieces,) = tagger.backend.split([["<s>", "<pad>", "＜s＞"]])
    assert {piece for word in pieces for piece in word}.isdisjoint([tokenizer.bos_token_id, tokenizer.pad_token_id])
