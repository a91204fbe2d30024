import pytest

from tests.reading import opened, write
from xlmr_transfer import ProjectionStudyConfig
from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.text.languages import find_language, is_language, language_code, language_pair


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("pl", "PL pol pl-PL pl_pl pol_Latn pl-Latn-PL"),
        ("ha", "hau"),
        ("cs", "ces cze"),
        ("sw", "swa swh swh_Latn"),
        ("sr", "srp-Cyrl sr-RS"),
        ("sr-Latn", "srp_Latn sr-latn"),
        ("zh", "zho-CN cmn zh-Hans"),
        ("pt", "por pt-PT"),
        ("pt-BR", "por-BR"),
        ("tl", "tgl fil"),
        ("pcm", "PCM"),
    ],
)
def test_a_language_has_one_code(code, spellings):
    assert {language_code(spelling) for spelling in [code, *spellings.split()]} == {code}


@pytest.mark.parametrize("text", ["", "ua", "und", "simple", "PAN-X.be", "pl,cs", "en-hau", "wmt-news"])
def test_what_is_no_language_stays_as_it_is(text):
    assert not is_language(text) and language_code(text) == text


def test_a_language_is_found_in_another_region_but_not_in_another_script():
    assert find_language("en", ["de", "EN-GB", "eng"]) == "eng"
    assert find_language("en", ["de", "EN-GB"]) == "EN-GB"
    assert find_language("sr", ["sr-Latn", "hr"]) is None


def test_a_pair_is_cut_between_its_languages():
    pairs = ["uk-pl", "sr-Latn-eng", "en-pt-BR", "pl"]
    assert list(map(language_pair, pairs)) == [("uk", "pl"), ("sr-Latn", "en"), ("en", "pt-BR"), None]


def test_a_name_keeps_its_spelling_for_the_hub():
    names = expand(["some/set:hau,YO@test"])
    assert [(name.lang, str(name)) for name in names] == [("ha", "some/set:hau@test"), ("yo", "some/set:YO@test")]
    assert CorpusName.parse("hau").source == "ha" and CorpusName.parse("hau").is_language_code
    assert {row.lang for row in opened("starter:bel").split("all")} == {"be"}


def test_a_target_may_be_spelt_in_any_way():
    config = ProjectionStudyConfig(target="hau", targets=["CS", "yor"])
    assert (config.target, config.targets) == ("ha", ["cs", "yo"])


def test_rows_are_picked_by_language_in_any_spelling_and_the_others_counted(tmp_path):
    row = '{{"lang": "{}", "tokens": ["Ola"], "ner_tags": ["B-PER"]}}\n'
    path = write(tmp_path, {"a.jsonl": "".join(map(row.format, ["pl", "PL", "pl-PL", "pol", "CES"]))}) / "a.jsonl"
    assert [row.lang for row in opened(path).split("all")] == ["pl"] * 4 + ["cs"]
    corpus = opened(f"{path}:pol")
    assert len(corpus.split("all")) == 4 and corpus.notes.lines() == ["1 × sentence in cs, left out (a.jsonl:5)"]
