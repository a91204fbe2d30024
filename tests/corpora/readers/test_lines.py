from io import BytesIO

import pytest

from xlmr_transfer.corpora.readers.lines import stream_lines
from xlmr_transfer.errors import UserError

LINES = ["żółw"] * 20_000 + ["ż" * 100_000, "", "koniec"]


def test_lines_and_letters_stay_whole_across_the_chunks_of_a_long_file():
    assert list(stream_lines(BytesIO("\r\n".join(LINES).encode()), "a.txt")) == LINES


@pytest.mark.parametrize("fault", [b"\xff", b"\0"])
@pytest.mark.parametrize("before", [2, 20_000])
def test_a_byte_that_is_no_text_is_named_with_its_line(fault, before):
    content = "żółw\n".encode() * before + fault + b"\nmore\n"
    with pytest.raises(UserError, match=f"a.txt:{before + 1}: not"):
        list(stream_lines(BytesIO(content), "a.txt"))
