import pytest

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError

TEXT = "Anna Nowak\nzna Łódź.\n"
MEANING = ["Anna/B-PER Nowak/I-PER", "zna Łódź/B-LOC ."]
BRAT = "T1\tPER 0 10\tAnna Nowak\nT2\tLOC 15 19\tŁódź\nR1\tKnows Arg1:T1 Arg2:T2\n"
SLAVICNER = "0\t10\tAnna Nowak\tAnna Nowak\tPER\tPER-1\n15\t19\tŁódź\tŁódź\tLOC\tGPE-1\n"
RAW = "pl-1\r\npl\r\n2019-01-01\r\nhttp://example.org/Anna\r\n" + TEXT


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"a.txt": TEXT, "a.ann": BRAT, "annotation.conf": "[entities]"}, ""),
        ({"a.txt": TEXT, "a.ann": BRAT}, "a.ann"),
        ({"a.txt": TEXT, "a.ann": BRAT}, "a.txt"),
        ({"a.txt": TEXT, "a.ann": BRAT + "a stray line\n"}, ""),
        *(({"A.TXT": TEXT, "A.ANN": BRAT}, name) for name in ("", "A.TXT", "A.ANN")),
        ({"a.txt": TEXT, "a.ann": BRAT.replace("15 19", "16 20")}, ""),  # counted with CRLF
        ({"a.txt": TEXT, "a.ann": BRAT.replace("0 10", "1 11").replace("15 19", "16 20")}, ""),  # with a mark
        ({"a.txt": TEXT, "a.ann": BRAT.replace("15 19", "15 22")}, ""),  # in bytes
        ({"a.txt": TEXT.replace("\n", "\r\n").encode("utf-8-sig"), "a.ann": BRAT}, ""),
        ({"a.txt": TEXT, "a.ann": BRAT.replace("0 10", "0 4;5 10")}, ""),
        ({"raw/t/pl/a.txt": TEXT, "ner/t/pl/a.tsv": SLAVICNER}, ""),
        ({"raw/t/pl/a.txt": TEXT, "ner/t/pl/a.tsv": SLAVICNER}, "ner/t/pl/a.tsv"),
        ({"raw/pl/a.txt": RAW, "annotated/pl/b.out": "pl-1\nAnna Nowak\tx\tPER\t1\nŁódź\tx\tLOC\t2\n"}, ""),
        (
            {
                "raw/a.txt": RAW,
                "annotated/a.txt": "\ufeffpl-1\nanna\tx\tORG\t3\nanna nowak\tx\tPER\t1\nłódź\tx\tLOC\t2",
            },
            "",
        ),
    ],
)
def test_text_with_mentions_beside_it(tmp_path, files, name):
    assert pairs(opened(write(tmp_path, files) / name)) == MEANING


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "   " + TEXT, "a.ann": BRAT}, r"a\.ann:1: the span 0-10 .*'Anna Nowak' is not there"),
        ({"a.txt": TEXT, "a.ann": "T1\tPER zero\tAnna"}, r"a\.ann:1: expected"),
        ({"a.ann": BRAT}, "has no text"),
    ],
)
def test_offsets_that_cannot_be_trusted_are_refused(tmp_path, files, message):
    with pytest.raises(UserError, match=message):
        opened(write(tmp_path, files))


@pytest.mark.parametrize(
    "options", [{"map_types": ["JOB=O", "LAND=LOC"]}, {"map_types": ["LAND=LOC"], "types": ["LOC"]}]
)
@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "Król Danii śpi", "a.ann": "T1\tJOB 0 10\tKról Danii\nT2\tLAND 5 10\tDanii\n"},
        {"raw/a": "1\npl\n\n\nKról Danii śpi", "annotated/a": "1\nKról Danii\tx\tJOB\nDanii\tx\tLAND\n"},
    ],
)
def test_a_dropped_span_leaves_the_entity_inside_it(tmp_path, files, options):
    corpus = opened(write(tmp_path, files), **options)
    assert pairs(corpus) == ["Król Danii/B-LOC śpi"]
    assert corpus.notes.lines() == ["1 × entity of type JOB, dropped", "1 × entity of type LAND, renamed LOC"]


def test_what_a_bsnlp_folder_cannot_place_is_counted(tmp_path):
    files = {"raw/a": RAW, "raw/b": RAW.replace("pl-1", "pl-2"), "annotated/a": "pl-1\nKraków\tx\tLOC\t1\n"}
    assert opened(write(tmp_path, files)).notes.lines() == [
        "1 × mention that is not in its text, left out (a)",
        "1 × raw document with no list of mentions, left out (b)",
    ]
