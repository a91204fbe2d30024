import gzip
import lzma
import tracemalloc

import numpy as np
import pytest
from gensim.models.fasttext import FastText, save_facebook_model

from xlmr_transfer.corpora.readers.starter import read_starter
from xlmr_transfer.errors import UserError
from xlmr_transfer.lexical.fasttext import read_fasttext, train_fasttext

TEXT = [row.tokens for row in read_starter("pl")["train"]]
PACKERS = {"": bytes, ".gz": gzip.compress, ".xz": lzma.compress}


def written(path, content):
    path.write_bytes(PACKERS.get(path.suffix, bytes)(content))
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    model = FastText(TEXT, vector_size=4, min_count=1, bucket=50, epochs=1, workers=1)
    save_facebook_model(model, str(path))
    return model.wv, path.read_bytes()


@pytest.mark.parametrize("packing", PACKERS)
def test_the_first_lines_of_a_text_file_are_read(packing, tmp_path):
    content = "3 2\nżółw 1 2 \nno\u00a0break 3 4\nthird 5 6\n".encode()
    table = read_fasttext(written(tmp_path / f"pl.vec{packing}", content), limit=2)
    assert table.words == ["żółw", "no\u00a0break"] and table.vectors.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("packing", PACKERS)
def test_a_model_gives_an_unknown_word_its_own_ngrams(model, packing, tmp_path):
    original, content = model
    table = read_fasttext(written(tmp_path / f"cc.pl.4.bin{packing}", content), limit=5)
    assert table.words == original.index_to_key[:5]
    words = [table.words[0], original.index_to_key[-1], "Brzęczyszczykiewicz"]
    np.testing.assert_allclose(table.of(words), original[words], atol=1e-6)


def test_faulty_rows_are_skipped_and_counted(tmp_path, caplog):
    content = b"6 2\na 1 2\nb nan 1\nlone 7\na 3 4\nc inf 0\nd 5 6\n"
    table = read_fasttext(written(tmp_path / "x.vec", content))
    assert table.words == ["a", "d"] and table.vectors.tolist() == [[1, 2], [5, 6]]
    assert "4 × row" in caplog.text and "(x.vec:3, x.vec:4, x.vec:5, ...)" in caplog.text


@pytest.mark.parametrize("row", ["b 1 2", "New York 1 2 3", "a 1 2 3 4", "b 1,5 2 3", ""])
def test_a_row_of_the_wrong_shape_is_named_with_its_line(row, tmp_path):
    with pytest.raises(UserError, match=r"x\.vec:3: expected a word with no space in it and 3 numbers"):
        read_fasttext(written(tmp_path / "x.vec", f"3 3\na 1 2 3\n{row}\nc 4 5 6\n".encode()))


def test_a_few_words_of_a_model_take_a_fraction_of_its_size_in_memory(tmp_path):
    path = tmp_path / "large.bin"
    save_facebook_model(FastText(TEXT[:20], vector_size=50, min_count=1, bucket=50_000, epochs=1, workers=1), str(path))
    tracemalloc.start()
    table = read_fasttext(path, limit=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table.vectors.shape == (100, 50) and peak < path.stat().st_size / 10


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.vec", b""),
        ("no-header.vec", b"a 1 2\nb 3 4\n"),
        ("short.vec", b"3 2\na 1 2\n"),
        ("ragged.vec", b"1 3\na 1 2\n"),
        ("only-nan.vec", b"1 2\na nan 2\n"),
        ("plain.vec.gz", b"1 2\na 1 2\n"),
        ("plain.vec.xz", b"1 2\na 1 2\n"),
        ("legacy.vec", "1 2\nдом 1 2\n".encode("cp1251")),
        ("empty.bin", b""),
    ],
)
def test_a_broken_file_is_named(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=name):
        read_fasttext(tmp_path / name)


def test_a_model_that_is_cut_short_is_named(model, tmp_path):
    with pytest.raises(UserError, match=r"half\.bin"):
        read_fasttext(written(tmp_path / "half.bin", model[1][: len(model[1]) // 2]))


def test_training_depends_on_the_seed_alone():
    first, again, other = (train_fasttext(TEXT, size=4, epochs=1, seed=seed) for seed in (1, 1, 2))
    assert (first.vectors == again.vectors).all() and (first.vectors != other.vectors).any()
    assert set(TEXT[0]) <= set(first.words) and first.of(["Brzęczyszczykiewicz"]).any()
    with pytest.raises(UserError, match="no words"):
        train_fasttext([[], ["\u200b"]])
