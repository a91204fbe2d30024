import pytest

from tests.projection.aligners.bitext import rotated_links, rotated_pairs


def write(folder, source, target):
    for name, lines in [("source.txt", source), ("target.txt", target)]:
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return folder / "source.txt", folder / "target.txt"


@pytest.mark.parametrize("method", ["ibm1", "ibm2"])
def test_one_line_of_links_for_each_pair(command, tmp_path, method):
    pairs = [([], ["t1"]), *rotated_pairs(300), ([], [])]
    files = write(tmp_path, *(map(" ".join, side) for side in zip(*pairs, strict=True)))
    expected = "".join(" ".join(f"{i}-{j}" for i, j in rotated_links(len(source))) + "\n" for source, _ in pairs)
    assert command("align", *files, "--method", method, "--pretokenized")[:2] == (0, expected)


@pytest.mark.parametrize(("flags", "last"), [([], "3-3"), (["--pretokenized"], "1-1")])
def test_punctuation_is_a_word_unless_pretokenized(command, tiny_encoder, tmp_path, flags, last):
    files = write(tmp_path, ["Anna, Warszawa."], ["Anna, Warszawa."])
    status, output, _ = command("align", *files, "--method", "neural", "--model", tiny_encoder, *flags)
    assert (status, output.split()[-1]) == (0, last)


def test_a_line_separator_inside_a_line_shifts_nothing(command, tmp_path):
    files = write(tmp_path, ["a\u2028b\x85c", "d"], ["x y z", "w"])
    status, output, _ = command("align", *files, "--method", "ibm2")
    assert (status, output.count("\n")) == (0, 2)


def test_an_overlong_pair_is_reported(command, tmp_path):
    status, output, errors = command("align", *write(tmp_path, ["a " * 1001], ["x"]), "--method", "ibm2")
    assert (status, output) == (0, "\n")
    assert "1 × a pair left with no links" in errors


def test_unequal_line_counts_are_one_line_of_error(command, tmp_path):
    status, output, errors = command("align", *write(tmp_path, ["a", "b"], ["x"]), "--method", "ibm2")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert "source.txt" in errors
    assert "target.txt" in errors


def test_only_the_main_process_prints(command, tmp_path, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    assert command("align", *write(tmp_path, ["a"], ["x"]), "--method", "ibm2")[:2] == (0, "")
