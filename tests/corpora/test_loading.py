import datasets
import pytest

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError, load_corpus
from xlmr_transfer.corpora.limits import MAX_BYTES

ROW = "Anna B-PER\nśpi O\n\n"


def test_a_corpus_with_no_split_is_divided_by_document_and_seed(tmp_path):
    path = write(tmp_path, {"a.conll": "".join(f"-DOCSTART- O\n{n} O\n\n" + ROW * 2 for n in range(50))}) / "a.conll"
    corpus = load_corpus(path)
    documents = {split: set(rows["doc_id"]) for split, rows in corpus.items()}
    assert len(set.union(*documents.values())) == sum(map(len, documents.values())) == 50 < 2 * len(documents["train"])
    assert set(load_corpus(f"{path}@test")["test"]["doc_id"]) == documents["test"]
    assert set(load_corpus(path, seed=1)["test"]["doc_id"]) != documents["test"]
    assert load_corpus(f"{path}@dev", seed=1)["validation"]["id"][:] == load_corpus(path, seed=1)["validation"]["id"][:]
    assert load_corpus(f"{path}:pl@all")["all"]["lang"][:] == ["pl"] * 150


def test_a_folder_takes_its_splits_from_the_file_names(tmp_path):
    write(
        tmp_path, {"eng.train": ROW * 3, "x-dev.tsv": ROW * 2, "test/a.txt": ROW, "README.md": "Hi", ".DS_Store": "\0"}
    )
    assert load_corpus(tmp_path).num_rows == {"train": 3, "validation": 2, "test": 1}
    with pytest.raises(UserError, match=r"more\.conll:1 belongs to no split"):
        load_corpus(write(tmp_path, {"more.conll": ROW}))


def test_a_language_in_the_name_picks_from_a_folder_of_several(tmp_path):
    write(tmp_path, {"pl/train.conll": ROW, "cs/train.conll": ROW * 2})
    assert load_corpus(f"{tmp_path}:cs")["train"]["lang"][:] == ["cs", "cs"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([], "a/B-PERS b/B-nam_loc_city c/B-LOCderiv d/B-MISC"),
        (["PERS=PER", "nam_loc*=LOC,MISC=O"], "a/B-PER b/B-LOC c/B-LOCderiv d"),
        (["per-loc-org"], "a/B-PER b/B-LOC c d"),
    ],
)
def test_types_are_kept_unless_mapped_and_every_change_is_counted(tmp_path, rules, expected):
    path = write(tmp_path, {"a": "a B-PERS\nb B-nam_loc_city\nc B-LOCderiv\nd B-MISC\n"}) / "a"
    corpus = opened(path, map_types=rules)
    assert pairs(corpus) == [expected]
    assert len(corpus.notes.lines()) == sum(
        new != old for new, old in zip(expected.split(), pairs(opened(path))[0].split(), strict=True)
    )


def test_a_hub_id_goes_to_datasets_with_its_config(monkeypatch):
    starter, asked = load_corpus("starter:be").select_columns(["tokens", "ner_tags"]), []
    monkeypatch.setattr(datasets, "load_dataset", lambda *name, revision: asked.append(name) or starter)
    corpus = load_corpus("unimelb-nlp/wikiann:be")
    assert asked == [("unimelb-nlp/wikiann", "be")] and set(corpus["test"]["lang"]) == {"be"}
    assert corpus["test"]["ner_tags"][:] == starter["test"]["ner_tags"][:]
    with pytest.raises(UserError, match=r"no file or folder data/train\.conll"):
        load_corpus("data/train.conll")


def test_a_corpus_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.conll").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for source in (tmp_path, tmp_path / "huge.conll"):
        with pytest.raises(UserError, match="the limit is 500 MB"):
            load_corpus(source)


def test_a_folder_named_for_a_split_overrules_the_words_in_a_files_name(tmp_path):
    write(tmp_path, {"test/training-camp.conll": ROW, "train/covid_test_12.conll": ROW * 2})
    assert load_corpus(tmp_path).num_rows == {"train": 2, "test": 1}


def test_files_beside_a_corpus_are_left_out_and_counted(tmp_path):
    data = {"split_2.conll": ROW, "license_plates.conll": ROW}
    others = {"labels.txt": "O\nB-PER\n", "desktop.ini": "[x]", "empty.conll": "", "README.md": "---\na: [\n---\n"}
    corpus = opened(write(tmp_path, data | others))
    assert len(corpus.split("all")) == 2
    assert sorted(name for names in corpus.notes.places.values() for name in names) == [
        "desktop.ini",
        "empty.conll",
        "labels.txt",
    ]
