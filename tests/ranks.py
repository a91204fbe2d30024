"""Work that must come out the same on any number of processes, and a way to run it on several."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import torch

from tests.tiny import tiny_settings
from xlmr_transfer import TransferConfig, transfer
from xlmr_transfer.cli.main import main
from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.corpora.rows import to_dataset
from xlmr_transfer.processes import process_count, wait_for_everyone
from xlmr_transfer.projection.aligners import neural
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.spans import label_names
from xlmr_transfer.training import loop
from xlmr_transfer.training.settings import TrainingSettings

SENTENCES = read_starter("pl")["train"][:10]
LABELS = label_names(["PER", "LOC", "ORG"])
SETTINGS = TrainingSettings(epochs=2, learning_rate=1e-3, head_learning_rate=1e-3, batch_pieces=120)


def train_and_tag(encoder, folder):
    """Leaves the last checkpoint in `folder`, and returns what this process saw."""
    network = EncoderNetwork.with_head(encoder, LABELS, seed=0)
    rows = to_dataset(SENTENCES[:5])
    # Untrained, so that the tags are not all O.
    in_one_batch = Tagger(network).tag_corpus(rows)
    network.batch_pieces = 1
    in_five_batches = Tagger(network).tag_corpus(rows)
    rank = os.environ.get("RANK", "0")
    with patch("xlmr_transfer.taggers.network.reading_batch", return_value=1):
        network.save(model := folder / "model")
        wait_for_everyone()
        (text := folder / f"text-{rank}.txt").write_text("\n".join(row.text for row in SENTENCES[:5]))
        main(["tag", str(model), str(text), "--precision", "float32", "-o", str(folder / f"tagged-{rank}.jsonl")])
        words = pa.chunked_array([[row.tokens for row in SENTENCES[:5]]])
        with patch.object(neural, "reading_batch", return_value=1):
            aligner = neural.NeuralAligner(encoder, precision="float32")
            links = [[list(link[:2]) for link in row] for row in aligner.align(words, words)]
    with patch.object(loop, "CHECKPOINT_SECONDS", 0):
        losses = loop.train(network, SENTENCES, SETTINGS, folder / "checkpoint.safetensors")
    run = tiny_settings(
        encoder, folder / "run", donor_epochs=8, development=["starter:pl"], methods=["joint", "projection", "guarded"]
    )
    run["recipient_epochs"] = 1  # over many updates at this rate, rounding would grow into other tags
    results = transfer(
        TransferConfig(**run, parallel=["starter"], parallel_sentences=20, aligner_model=encoder)
    ).results
    scores = {
        arm: [row["support"], row["precision"], row["recall"]]
        for arm, row in results.development["starter"]["pl"].items()
    }
    tags = [in_one_batch, in_five_batches]
    return {
        "processes": process_count(),
        "tags": tags,
        "links": links,
        "scores": scores,
        "trained": Tagger.from_pretrained(folder / "run/best").probabilities([SENTENCES[0].tokens])[0].ravel().tolist(),
        "losses": losses,
    }


def on_processes(count, encoder, folder):
    """Launchers listen on every interface, so the ranks meet through a file and talk over loopback."""
    shared = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    shared |= {"WORLD_SIZE": str(count), "LOCAL_WORLD_SIZE": str(count), "CUDA_VISIBLE_DEVICES": ""}
    ranks = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.ranks", encoder, folder],
            cwd=Path(__file__).parents[1],
            env=shared | {"RANK": str(rank), "LOCAL_RANK": str(rank)},
        )
        for rank in range(count)
    ]
    try:
        assert [rank.wait(timeout=300) for rank in ranks] == [0] * count
    finally:
        for rank in ranks:
            rank.kill()
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in range(count)]


if __name__ == "__main__":
    encoder, folder = sys.argv[1], Path(sys.argv[2])
    rank, count = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    torch.distributed.init_process_group("gloo", (folder / "rendezvous").as_uri(), rank=rank, world_size=count)
    (folder / f"{rank}.json").write_text(json.dumps(train_and_tag(encoder, folder)))
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()
