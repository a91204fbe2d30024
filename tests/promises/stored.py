"""Small files of each stored format, and their content as the public interface shows it.

`version_1/` was written by commit 0d1ad26 and is never written again. A release that changes a format adds a folder
beside it: run this file from inside that folder.
"""

import json
import math
import shutil
from collections import Counter
from pathlib import Path

from xlmr_transfer import Tagger, load_corpus
from xlmr_transfer.cli.main import main

MODELS = ("run/best", "run/wechsel", "export", "projection/inverted-index")
CORPORA = ("corpus", "corpus.parquet", "projection/projected")
TEXTS = [row["text"] for row in load_corpus("starter:pl")["train"].select(range(6))]


def tagged(model):
    return [entities for _, entities in Tagger.from_pretrained(model).tag_stream(TEXTS)]


def rows(corpus):
    splits = load_corpus(f"{corpus}@all")["all"]
    return {"labels": splits.features["ner_tags"].feature.names, "rows": splits.to_list()}


def save_encoder(folder):
    import torch
    from transformers import XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

    words = [word for row in load_corpus("starter:pl,ru")["train"] for word in row["tokens"]]
    starts = Counter(f"▁{word[:3]}" for word in words if word.istitle()).most_common(150)
    counts = Counter("▁" + "".join(words)) + Counter(dict(starts))
    pieces = [(piece, round(math.log(count / counts.total()), 2)) for piece, count in sorted(counts.items())]
    specials = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    tokenizer = XLMRobertaTokenizer(vocab=[*specials, *pieces, ("<mask>", 0.0)])
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 32}
    torch.manual_seed(0)
    XLMRobertaModel(XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=130, **sizes)).save_pretrained(
        folder
    )
    tokenizer.save_pretrained(folder)


def write():
    from xlmr_transfer import ProjectionStudyConfig
    from xlmr_transfer.cli.recipes import run_recipe

    save_encoder("tiny")
    shared = "--model tiny --learning-rate 0.01 --head-learning-rate 0.01 --train-embeddings"
    shared += " --development-words 60 --test-words 60"
    projection = f"{shared} --target ru --parallel starter --parallel-sentences 30 --aligner ibm2 --sources starter:pl"
    projection += " --tests starter:ru --source-epochs 20 --bilstm-vectors inverted-index --bilstm-size 8"
    projection += " --bilstm-vector-size 8 --bilstm-epochs 40 --bilstm-learning-rate 0.03"
    for line in [
        f"train {shared} --donors starter:pl --recipients ru --unlabelled starter:ru --vectors own --methods wechsel"
        " --arm wechsel --donor-epochs 20 --output-dir run",
        f"project {projection} --methods bilstm inverted-index --arm inverted-index --output-dir projection",
        "export run/best -o export",
        "convert starter:pl@validation --to parquet -o corpus",
        "convert starter:pl@validation --to parquet -o corpus.parquet",
    ]:
        main(line.split())
    study = f"{projection} --development starter:ru --orders f1 --repeats 1 --output-dir study"
    run_recipe(ProjectionStudyConfig(), study.split())
    for folder in [*Path().glob("*/stages"), "tiny", "projection/best"]:
        shutil.rmtree(folder)
    for page in Path().glob("*/report.html"):
        page.unlink()
    content = {model: tagged(model) for model in MODELS} | {corpus: rows(corpus) for corpus in CORPORA}
    Path("content.json").write_text(json.dumps(content, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write()
