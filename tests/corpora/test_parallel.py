import io
import zipfile

import pytest

from tests.reading import write
from xlmr_transfer import UserError
from xlmr_transfer.corpora.parallel import read_parallel
from xlmr_transfer.corpora.texts import parallel_groups


def read(*names, target="cs", sources=("en", "de")):
    return read_parallel(parallel_groups(list(map(str, names)), target, sources, "utf-8"), target)


def rows(text):
    return list(zip(*map(text.texts, text.rows), strict=True))


def test_only_newlines_end_a_sentence_and_empty_sides_keep_their_rows(tmp_path):
    write(tmp_path, {"a": "a\x85b\u2028c\r\n\r\nd, e".encode("utf-8-sig"), "b": "x\ny\n\n"})
    assert read(f"{tmp_path / 'a'}:cs", f"{tmp_path / 'b'}:en").words().to_pydict() == {
        "cs": [["a", "b", "c"], [], ["d", ",", "e"]],
        "en": [["x"], ["y"], []],
    }


def test_unequal_line_counts_are_an_error(tmp_path):
    with pytest.raises(UserError, match=r"a\.en has 1 lines but .*a\.cs has 2"):
        read(write(tmp_path, {"a.cs": "a\nb\n", "a.en": "a\n"}) / "a")


def test_bitexts_are_joined_on_the_target_sentence(tmp_path):
    write(
        tmp_path,
        {"a.cs": "ano\nne\nano\n", "a.en": "yes\nno\nyeah\n\n \n", "b.cs": "snad\nano\n", "b.de": "wohl\nja\n\n"},
    )
    assert rows(read(tmp_path / "a", tmp_path / "b")) == [("ano", "yes", "ja"), ("ne", "no", ""), ("snad", "", "wohl")]


def test_opus_by_name(tmp_path, monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Europarl.de-pl.pl", "tak\n")
        archive.writestr("Europarl.de-pl.de", "ja\n")
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(write(tmp_path, {"opus/Europarl/de-pl.txt.zip": buffer.getvalue()})))
    assert rows(read("opus:Europarl", target="pl", sources=["de"])) == [("tak", "ja")]
    with pytest.raises(UserError, match=r"OPUS-Europarl/v8/moses/en-pl\.txt\.zip"):
        read("opus:Europarl", target="pl", sources=["en"])


@pytest.mark.parametrize(("name", "lines"), [("ntrex", 1997), ("wmt-news", 16_071), ("bible-nt", 7941)])
def test_the_published_texts(real_data, name, lines):
    assert len(read(name).lines["en"]) == lines
