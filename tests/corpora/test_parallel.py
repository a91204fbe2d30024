import io
import json
import zipfile

import datasets
import pytest

from tests.reading import workbook, write
from xlmr_transfer import UserError
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.parallel import read_parallel
from xlmr_transfer.corpora.published_texts import TEXTS
from xlmr_transfer.corpora.texts import names_with_language, parallel_groups, read_unlabelled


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


PAIRS = [('"Ano," řekl.', '"Yes," he said.'), ("Je to tak; snad.", "So it is, perhaps.")]
TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="EN-US"><seg>"<bpt i="1">&lt;b></bpt>Yes<ept i="1">&lt;/b></ept>," he
  said.</seg></tuv><tuv xml:lang="cs-CZ"><note>?</note><seg>"Ano," <hi>řekl</hi>.</seg></tuv></tu>
<tu><tuv lang="cs"><seg>Je to tak; snad.</seg></tuv><tuv lang="en-GB"><seg>So it is, perhaps.</seg></tuv></tu>
</body></tmx>"""
RAW = "".join(f"{czech}\t{english}\n" for czech, english in PAIRS)
QUOTED = '"""Yes,"" he\r\nsaid.","""Ano,"" řekl."\r\n"So it is, perhaps.",Je to tak; snad.\r\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "ces\tEN\n" + RAW),
        ("a.tsv", "News, 2020\n\nCzech\tEnglish\n" + RAW + "\n"),
        ("a.tsv:cs-en", RAW),
        ("a.tsv:ces-eng", "source\ttarget\n" + RAW),
        ("a.tsv:en-cs", "cs\ten\n" + RAW),
        ("a.tsv", "id\ttext_cs\ttext_en\n" + "".join(f"n-{n}\t{line}\n" for n, line in enumerate(RAW.splitlines()))),
        ("a.txt:cs-en", RAW.replace("\t", " ||| ")),
        ("a.csv", "en,cs\r\n" + QUOTED),
        ("a.csv:en-cs", QUOTED),
        ("a.tsv:en-cs", QUOTED.replace('.",', '."\t')),
        ("a.xlsx", workbook({"s": [["čeština", "angličtina"], *PAIRS]})),
        ("a.tmx", TMX.format("utf-8")),
        ("a.tmx", TMX.format("utf-16").encode("utf-16")),
        ("a.jsonl", "".join(json.dumps({"translation": {"eng": en, "ces": cs}}) + "\n" for cs, en in PAIRS)),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_a_bitext_in_one_file(tmp_path, name, content):
    write(tmp_path, {name.partition(":")[0]: content})
    assert rows(read(tmp_path / name)) == PAIRS


def test_a_row_with_a_comma_outside_quotes_is_counted_and_pairs_nothing(tmp_path, caplog):
    write(tmp_path, {"a.csv": 'cs,en\n"ano,yes\nne, díky,no\nsnad,maybe\n'})
    assert rows(read(tmp_path / "a.csv")) == [('"ano', "yes"), ("", ""), ("snad", "maybe")]
    assert caplog.text.count("1 × row with more cells than the others, left out (a.csv:3)") == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", RAW, r"no columns of known languages.* a\.tsv:en-ha"),
        ("a.tsv", "pl\ten\n" + RAW, "has no cs. Its languages are en, pl"),
        ("a.tmx", "<tmx><body><tu>", "not readable as TMX"),
        ("a.jsonl", '{"translation": "ano"}', "no column translation"),
        ("a.jsonl", "{ano", "cannot read"),
    ],
)
def test_what_is_no_bitext_is_refused(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(write(tmp_path, {name: content}) / name)


@pytest.mark.parametrize("feature", [datasets.Translation, datasets.TranslationVariableLanguages])
def test_a_hub_data_set_with_a_translation_column(monkeypatch, feature):
    features = datasets.Features({"translation": feature(languages=["ces", "en"])})
    splits = [[features.encode_example({"translation": {"ces": cs, "en": en}})] for cs, en in PAIRS]
    published, asked = dict(zip("ab", map(datasets.Dataset.from_list, splits), strict=True)), []
    monkeypatch.setattr(datasets, "load_dataset", lambda *name, **_: asked.append(name) or published)
    assert rows(read("some/news:ces-en")) == PAIRS and asked == [("some/news", "ces-en")]


def test_files_are_found_by_any_spelling_of_their_language(tmp_path):
    write(tmp_path, {"a.ces_Latn": "ano\n", "a.eng": "yes\n", "b.tsv": "hau\ten\ni\tyes\n"})
    names = [str(tmp_path / "a"), str(tmp_path / "b.tsv"), "ntrex", "mafand"]
    assert (
        rows(read(names[0])) == rows(read(f"{tmp_path}/a.ces_Latn:CS", f"{tmp_path}/a.eng:en-US")) == [("ano", "yes")]
    )
    assert names_with_language(names, "cs") == [names[0], "ntrex"]
    assert names_with_language(names, "ha") == names[1:]


def test_ntrex_has_a_code_for_each_of_its_languages(real_data):
    listed = [line.split()[0] for line in (real_data / "ntrex/LANGUAGES.tsv").read_text("utf-8").splitlines() if line]
    codes = {CorpusName("ntrex", code).lang for code in listed if not code.startswith("gsw")}  # added after the 128
    assert codes == set(TEXTS["ntrex"].languages)
    assert len(read("ntrex", target="sn")) == len(read("ntrex", target="sr-Latn")) == 1997


def test_mafand_by_name(real_data):
    text = read("mafand", target="ny")
    assert list(text.rows) == ["ny", "en"] and len(text.lines["en"]) == 1487
    assert {row.lang for row in read_unlabelled(CorpusName.parse("mafand:nya"), "utf-8")} == {"ny"}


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
