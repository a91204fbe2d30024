import subprocess
import sys

import pytest


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Writes sentences of words, with `/TAG` after those that have one, to a file of columns."""
    monkeypatch.chdir(tmp_path)

    def write(name, *sentences, encoding="utf-8"):
        blocks = ["\n".join((word + "/O" * ("/" not in word)) for word in line.split(" ")) for line in sentences]
        (tmp_path / name).write_text("\n\n".join(blocks).replace("/", "\t") + "\n", encoding=encoding)
        return name

    return write


def table(output):
    header, _, *rows = (
        [cell.strip() for cell in line[2:-2].split(" | ")] for line in output.splitlines() if line.startswith("|")
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_clean_file_is_counted(command, corpus):
    status, output, _ = command("check", corpus("a.conll", "Anna/B-PER Nowak/I-PER zna Łódź/B-LOC", "Ewa/B-PER zna"))
    (row,) = table(output)
    expected = {"sentences": "2", "words": "6", "distinct words": "5", "entities": "3", "LOC": "1", "PER": "2"}
    assert status == 0 and expected.items() <= row.items() and "No faults found." in output


def test_each_language_has_a_row_for_each_split_and_a_total(command):
    rows = table(command("check", "starter:pl,ru", "starter:cs@test")[1])
    splits = [("train", "140"), ("validation", "30"), ("test", "30"), ("total", "200")]
    assert [(row["corpus"], row["split"], row["sentences"]) for row in rows] == [
        *((name, *split) for name in ("starter:pl", "starter:ru") for split in splits),
        ("starter:cs@test", "test", "30"),
    ]


def test_the_gold_set_gives_the_papers_first_table(command, real_data):
    rows = table(command("check", "wikiner-gold:pl,be")[1])
    assert [[row[type_] for type_ in ("PER", "LOC", "ORG")] for row in rows] == [
        ["414", "716", "195"],
        ["479", "821", "125"],
    ]


def test_faults_are_listed_with_their_places_and_do_not_fail_the_command(command, corpus):
    name = corpus("a.conll", "w «/B-ORG Polityce/I-ORG »/I-ORG", "w « Gazecie/B-ORG »", "w Gazecie/B-LOC da\u00adlej")
    status, output, _ = command("check", name)
    assert status == 0
    for finding in [
        "1 × U+00AD SOFT HYPHEN (a.conll:11)",
        "Gazecie: 1 × ORG (a.conll:6); 1 × LOC (a.conll:11)",
        "1 × inside the span (« Polityce » at a.conll:1)",
        "1 × outside the span (Gazecie at a.conll:6)",
    ]:
        assert finding in output


def test_long_lists_are_cut_with_a_count_and_all_shows_every_line(command, corpus):
    names = [f"Name{letter}" for letter in "abcdefghijklmno"]
    name = corpus("a.conll", *(f"{word}/B-PER i {word}/B-LOC i {word}/B-PER i Ewa/I-ORG" for word in names))
    cut, whole = (command("check", name, *flags)[1] for flags in ([], ["--all"]))
    strays = [f"a.conll:{7 + 8 * number}" for number in range(15)]
    assert f"({', '.join(strays[:3])}, and 12 more)" in cut and "- and 5 more (--all lists them)" in cut
    assert f"({', '.join(strays)})" in whole and all(f"- {word}: " in whole for word in names)


def test_overlap_between_corpora(command, corpus):
    first, second = corpus("a.conll", "Ala/B-PER ma kota ."), corpus("b.conll", "Ola/B-PER śpi", "ALA/B-PER ma kota")
    assert "1 × in a.conll and in b.conll (a.conll:1 = b.conll:4)" in command("check", first, second)[1]
    assert "share no sentence" in command("check", first, "starter:cs")[1]


def test_overlap_between_the_splits_of_one_corpus(command, corpus, tmp_path):
    (tmp_path / "own").mkdir()
    corpus("own/train.conll", "Ala/B-PER ma kota", "Ola/B-PER śpi")
    corpus("own/test.conll", "Ola/B-PER śpi")
    (line,) = [line for line in command("check", "own")[1].splitlines() if line.startswith("- 1 × in ")]
    assert "train.conll:5" in line and "test.conll:1" in line


def test_corpus_text_neither_acts_on_the_terminal_nor_breaks_the_table(command, corpus):
    word = "Ab\x1b[2J\u202e\x9b"
    output = command("check", corpus("a|b.conll", f'"/B-ORG {word}/I-ORG "/I-ORG', '" Ewa/B-PER "'))[1]
    assert all(line.isprintable() for line in output.split("\n")) and "Ab<U+001B>[2J<U+202E><U+009B>" in output
    assert table(output)[0]["corpus"] == r"a\|b.conll"


def test_the_reading_flags_apply(command, corpus):
    name = corpus("a.conll", "Żaneta/B-PERS śpi", encoding="cp1250")
    assert command("check", name)[0] == 1
    assert table(command("check", name, "--encoding", "windows-1250", "--map-types", "PERS=PER")[1])[0]["PER"] == "1"


def test_an_unreadable_corpus_ends_in_one_line_and_no_report(command):
    status, output, errors = command("check", "starter:pl", "starter:xx")
    assert (status, output, len(errors.splitlines())) == (1, "", 1)


def test_torch_is_not_imported():
    program = "import sys; from xlmr_transfer.cli.main import main; main(); sys.exit('torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, "check", "starter:pl"], capture_output=True, text=True)
    assert done.returncode == 0 and "starter:pl" in done.stdout
