import pytest

from tests.reading import opened, write

ROW = "Anna B-PER\nśpi O\n\n"


def folder(tmp_path, names):
    return write(tmp_path, dict.fromkeys(names.split(), ROW))


@pytest.mark.parametrize("folders", ["ua ok new", "it sport world", "mar apr may feb", "run"])
def test_folders_that_only_look_like_languages_are_all_read(tmp_path, folders):
    names = [f"{name}/a.conll" for name in folders.split()]
    assert [row.lang for row in opened(f"{folder(tmp_path, ' '.join(names))}:uk").split("all")] == ["uk"] * len(names)


def test_folders_of_other_languages_are_left_out_and_counted(tmp_path):
    corpus = opened(f"{folder(tmp_path, 'hau/dev/a YO/dev/a pcm/dev/a')}:ha")
    assert [row.lang for row in corpus.split("validation")] == ["ha"]
    assert list(corpus.notes.places.values()) == [["YO/dev/a"], ["pcm/dev/a"]]
    assert {row.lang for row in opened(tmp_path).split("all")} == {"ha", "yo", "pcm"}


@pytest.mark.parametrize("names", ["nuclear-test.conll", "nuclear-test.conll elections.conll"])
def test_a_word_in_one_name_makes_no_split(tmp_path, names):
    assert list(opened(folder(tmp_path, names)).splits) == ["all"]


def test_words_in_names_that_make_several_splits_are_counted(tmp_path):
    corpus = opened(folder(tmp_path, "train.conll pl-ud-test.conll"))
    assert set(corpus.splits) == {"train", "test"}
    assert corpus.notes.lines() == ["1 × file, put in the test split for a word in its name (pl-ud-test.conll)"]
