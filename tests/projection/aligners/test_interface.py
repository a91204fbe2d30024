"""What holds for every aligner that learns or reads the text."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
import torch

from tests.projection.aligners.bitext import align, column, rotated_pairs
from xlmr_transfer.errors import UserError
from xlmr_transfer.projection.aligners import neural
from xlmr_transfer.projection.aligners.choice import make_aligner
from xlmr_transfer.projection.aligners.links import MAX_WORDS

METHODS = ["ibm1", "ibm2", "neural"]


@pytest.fixture(params=METHODS)
def aligner(request, tiny_encoder):
    return make_aligner(request.param, model=tiny_encoder)


def test_empty_and_overlong_sides_keep_their_rows(aligner, caplog):
    odd = [([], ["a"]), (["a"], []), ([], []), (None, ["a"]), (["a"], ["i"] * (MAX_WORDS + 1)), (["i"] * 10**5, ["a"])]
    pairs = [*odd, *[(source, source) for source, _ in rotated_pairs(50)], *odd]
    rows = aligner.align(*(column(list(side)) for side in zip(*pairs, strict=True)))
    assert [bool(next(rows)) for _ in pairs] == [False] * 6 + [True] * 50 + [False] * 6
    assert caplog.text.count("4 × a pair left with no links") == 1
    assert list(rows) == []


def test_the_longest_side_allowed(aligner):
    words = [str(number) for number in range(MAX_WORDS)]
    links = align(aligner, [(words, words), *[([word], [word]) for word in words]])[0]
    assert links
    assert links == sorted(set(links))
    assert all(link.source < MAX_WORDS > link.target and 0 < link.probability <= 1 for link in links)


@pytest.mark.parametrize("count", [0, 3])
def test_no_words_at_all(aligner, count):
    assert align(aligner, [([], [])] * count) == [[]] * count


def test_unequal_row_counts(aligner):
    with pytest.raises(UserError, match="2 source sentences and 1 target"):
        list(aligner.align(column([["a"], ["b"]]), column([["a"]])))


def test_an_unknown_method():
    with pytest.raises(UserError, match="ibm1, ibm2, neural"):
        make_aligner("ibm3")


def links_as_json(encoder):
    with patch.object(neural, "reading_batch", return_value=8):  # many jobs, and several exchanges
        aligners = [make_aligner(method, model=encoder, precision="float32") for method in METHODS]
        return json.dumps([align(aligner, rotated_pairs(31)) for aligner in aligners])


def test_two_processes_both_get_the_links_of_one(tiny_encoder, tmp_path):
    shared = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    shared |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-m", "tests.projection.aligners.test_interface", tiny_encoder, tmp_path]
    expected = json.loads(links_as_json(tiny_encoder))
    ranks = [
        subprocess.Popen(command, cwd=Path(__file__).parents[3], env=shared | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    try:
        assert [rank.wait(timeout=300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01")
    assert first == second
    assert first[:2] == expected[:2]
    # The encoder's last digits follow the number of threads.
    for links, wanted in zip(first[2], expected[2], strict=True):
        assert links == [pytest.approx(link, abs=1e-3) for link in wanted]


if __name__ == "__main__":
    folder, rank = Path(sys.argv[2]), int(os.environ["RANK"])
    torch.distributed.init_process_group("gloo", (folder / "rendezvous").as_uri(), rank=rank, world_size=2)
    (folder / f"{rank}.json").write_text(links_as_json(sys.argv[1]))
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()
