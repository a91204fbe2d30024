import pytest

from tests.projection.aligners.bitext import align
from xlmr_transfer.errors import UserError
from xlmr_transfer.projection.aligners.pharaoh import PharaohAligner, pharaoh_line

PAIRS = [(["a", "b"], ["x", "y", "z"]), ([], ["x"]), (["a"], ["x"])]


def aligner_of(folder, text):
    (folder / "links.txt").write_bytes(text.encode())
    return PharaohAligner(folder / "links.txt")


def test_links_are_sorted_and_distinct(tmp_path):
    aligned = align(aligner_of(tmp_path, "\ufeff1-2  0-0\t1-2\r\n\r\n0-0\n\n \n"), PAIRS)
    assert aligned == [[(0, 0, 1.0), (1, 2, 1.0)], [], [(0, 0, 1.0)]]
    assert list(map(pharaoh_line, aligned)) == ["0-0 1-2", "", "0-0"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n0-0\n", ":3: 2 lines of links for 3 sentence pairs"),
        ("\n\n\n0-0\n", ":4: 4 lines of links for 3 sentence pairs"),
        ("2-0\n\n\n", ":1: the link 2-0 is outside a pair of 2 and 3 words"),
        ("\n0-0\n\n", ":2: the link 0-0 is outside"),
        ("\n\n0-1\n", ":3: the link 0-1 is outside"),
        ("\n\n-1-0\n", ":3: '-1-0' is not a link"),
        ("0?1\n\n\n", ":1: '0?1' is not a link"),
    ],
)
def test_errors_name_the_line(tmp_path, text, message):
    with pytest.raises(UserError) as error:
        align(aligner_of(tmp_path, text), PAIRS)
    assert f"links.txt{message}" in str(error.value)


def test_identity_follows_the_content(tmp_path):
    before = aligner_of(tmp_path, "0-0\n").identity
    assert aligner_of(tmp_path, "0-1\n").identity != before


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match="is not a file"):
        PharaohAligner(tmp_path / "links.txt")
