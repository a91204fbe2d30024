import lzma

import pytest

from tests.reading import workbook, write
from xlmr_transfer import UserError
from xlmr_transfer.lexical.lexicon import Lexicons, read_pairs


@pytest.mark.parametrize(
    "content",
    [
        "Haus house\nHaus home\n",
        "\ufeffHaus\thouse\t0.9\r\n\r\nHaus\thome\t0.8",
        "Haus home 0.8\nHaus house 0.9\n",
        "Haus;home;0,8\nHaus;house;0,9",
        "Haus - house\nHaus - home\n",
        "Haus ||| house\nHaus ||| home\n",
        "Haus\thouse, home\n",
        '# de en\n"Haus"\t"house"\n"Haus"\t"home"\n',
        "Haus house\nHaus home\n".encode("utf-16"),
        "Haus\thome\t2.5E-07\nHaus\thouse\t1e+00\n",
        "0,Haus,house\n1,Haus,home\n",
        ",Wort,Übersetzung\n0,Haus,house\n1,Haus,home\n",
        "Wort\tÜbersetzung\tGewicht\nHaus\thome\t1\nHaus\thouse\t5\n",
        "word;pos;translation\nHaus;n;house\nHaus;n;home\n",
        "eng,fr,DE\nhouse,maison,Haus\nhome,foyer,Haus\n",
        "My list, May\nEnglish\tDeutsch\nhouse\tHaus\nhome\tHaus\n",
    ],
)
def test_a_lexicon_is_used_in_either_direction_and_through_a_pivot(tmp_path, content):
    write(tmp_path, {"a": content, "b.xz": lzma.compress(b"huis\thouse\nthuis\thome\nkat\tcat\n")})
    lexicons = Lexicons([f"{tmp_path / 'a'}:de-en", f"{tmp_path / 'b.xz'}:nl-en"])
    assert lexicons.find("en", "de") == {"house": ["Haus"], "home": ["Haus"]}
    assert lexicons.find("de", "nl") == {"haus": ["huis", "thuis"]}
    assert lexicons.find("es", "nl") is None


def test_a_lexicon_in_a_workbook(tmp_path, caplog):
    sheets = {"words": [["pl", "en", "p"], ["dom", "home", 1e-7], ["dom", "house", 0.5]], "old": [["dom", "dome"]]}
    write(tmp_path, {"a.xlsx": workbook(sheets, hidden=["old"])})
    assert Lexicons([f"{tmp_path / 'a.xlsx'}:eng-pol"]).find("pl", "en") == {"dom": ["house", "home"]}
    assert "hidden sheet, left out (a.xlsx[old])" in caplog.text


def test_three_columns_that_could_be_the_two_languages_are_named(tmp_path):
    rows = [f"{word}\t{word}s\t{letter}{word}" for word in ("dom", "kot", "las") for letter in "ab"]
    with pytest.raises(UserError, match=r"column 1 .* column 2 .* column 3 .* header row"):
        read_pairs(write(tmp_path, {"a": "\n".join(rows)}) / "a")


def test_phrases_between_spaces_are_ambiguous_and_counted(tmp_path, caplog):
    assert read_pairs(write(tmp_path, {"a": "house casa\nnew york nueva york\n"}) / "a") == [("house", "casa")]
    assert "1 × line of several words" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [("a", ""), ("a", "one\ncolumn\n"), ("a", "a b c\n"), ("a", "dom,0.5\nkot,1\n"), ("a.xz", "a b\n")],
)
def test_what_is_no_lexicon_is_named(tmp_path, name, content):
    with pytest.raises(UserError, match=r"is no lexicon|cannot unpack .*a\.xz"):
        read_pairs(write(tmp_path, {name: content}) / name)


def test_published_lexicons_by_name(real_data):
    assert "huis" in Lexicons(["muse:de-en", "muse:en-nl"]).find("de", "nl")["haus"]
    panslavonic = Lexicons(["panslav"])
    assert panslavonic.find("cs", "ru")["ministr"][0] == "министр"
    assert panslavonic.find("ru", "pl")["тренера"][0] == "trenera"
    assert panslavonic.find("uk", "pl")["тренера"][0] == "trenera"  # by way of Russian
    assert panslavonic.find("be", "pl") is None
