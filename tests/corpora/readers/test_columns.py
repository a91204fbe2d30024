import csv
import io

import pytest

from tests.reading import opened, pairs, with_saved_values, workbook, write
from xlmr_transfer import UserError

CLEAN = "Anna\tB-PER\nNowak\tI-PER\nzna\tO\nŁódź\tB-LOC\n\nOrlen\tB-ORG\nrośnie\tO\n"
MEANING = ["Anna/B-PER Nowak/I-PER zna Łódź/B-LOC", "Orlen/B-ORG rośnie"]
AWKWARD = ["NULL", "NA", "1,5", '"', ",", ";", "#Brexit", "#", "=SUM(A1)", "O", "\u00a0", "a\u2028b", "token"]


@pytest.fixture
def read(tmp_path):
    return lambda content, name="a.conll", **options: opened(write(tmp_path, {name: content}) / name, **options)


def columns(shape):
    """CLEAN with each row reshaped."""
    sentences = [[line.split("\t") for line in block.splitlines()] for block in CLEAN.split("\n\n")]
    return "\n".join(
        "".join(shape.format(n=n, s=s, word=word, tag=tag) + "\n" for n, (word, tag) in enumerate(rows, 1))
        for s, rows in enumerate(sentences, 1)
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.rstrip(),
        *(CLEAN.replace("\t", delimiter) for delimiter in (" ", "   ", ",", ";", ", ", "\t\t")),
        CLEAN.replace("\t", " ", 2),
        "\n\n" + CLEAN.replace("\n\n", "\n\t\n \n\n"),
        CLEAN.replace("\t", ";").replace("\n\n", "\n;\n"),
        "Token\tLABEL\n" + CLEAN,
        "My corpus, May 2024\n\nsłowo\tetykieta\n" + CLEAN,
        "sep=;\nword;tag\n" + CLEAN.replace("\t", ";"),
        columns("{word}\t{tag}").replace("\tB-", "\tb-").replace("\tI-", "\ti-").replace("\tO", "\to"),
        "".join(word + tab + tag.lower() for word, tab, tag in (row.partition("\t") for row in CLEAN.splitlines(True))),
        columns('"{word}"\t"{tag}"'),
        columns("{tag} {word}"),
        "-DOCSTART- -X- -X- O\n\n" + columns("{word} NNP B-NP {tag}"),
        "# sent_id = 1\n# text = O\n" + columns("{n}\t{word}\t{tag}\t-\t-"),
        "#\thttp://example.org\t[2010-07-04]\n" + columns("{n}\t{word}\t{tag}\tO"),
        columns("pl:{word}\t{tag}"),
        "1-2\tAN\t_\t_\t_\t_\t_\t_\t_\t_\n"
        + columns("{n}\t{word}\tx\tPROPN\t_\t_\t0\troot\t_\tSpaceAfter=No|NE={tag}"),
        columns("{n}\t{word}\tx\tPROPN\t_\tCase=Nom\t0\troot\t_\t_\t{tag}"),
        "Sentence #,Word,POS,Tag\n" + columns("Sentence: {s},{word},NN,{tag}").replace("\n\n", "\n"),
        columns("{s},{word},{tag}").replace("\n\n", "\n"),
        "id,zdanie,slowo,etykieta\n" + columns("{s}{n},{s},{word},{tag}").replace("\n\n", "\n"),
        "język,słowo,tag\n" + columns("pl,{word},{tag}"),
        columns("news.txt\t{word}\t{tag}"),
        CLEAN.replace("\n", "\r") + "\n",
        columns("{word} _ O {tag}"),
        "word,tag,note\n" + columns("{word},{tag},").replace("I-PER,", 'I-PER,"a note\n\nof two lines"'),
        columns("{word}\t{tag}\t{tag}"),
        *(CLEAN.replace("\tO", f"\t{outside}") for outside in "0О-_"),
        "id,Token text,NER label\n" + columns("s{s}-w{n},{word},{tag}"),
        "AZONOSÍTÓ;SZÓ;CÍMKE\n" + columns("m{s}.t{n};{word};{tag}"),
        "Word lemma,Word,Tag\n" + columns("{word}x,{word},{tag}"),
        "szófaj,szó,címke\n" + columns("NOUN,{word},{tag}"),
        "слово,мітка,речення\n" + columns("{word},{tag},{s}").replace("\n\n", "\n"),
        "слово,мітка,речення\n" + columns("{word},{tag},{s}").replace("\n\n", "\n").replace("zna", ",,\nzna"),
        "sentenceNo,word,tag\n" + columns("{s},{word},{tag}").replace("1,zna", "\n1,zna"),
        "plik,słowo,etykieta\n" + columns("doc7,{word},{tag}"),
        columns("{word} {tag} 0.9{s}").replace("0.91", "0.5", 2),
        CLEAN.replace("B-PER", "PER-B").replace("I-PER", "PER-I").replace("B-LOC", "LOC-B").replace("B-ORG", "ORG-B"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert pairs(read(content)) == MEANING


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
        "PER I-PER PER O LOC",
    ],
)
def test_the_scheme_is_found_from_the_content(read, tags):
    corpus = read("".join(f"w{n} {tag}\n" for n, tag in enumerate(tags.split())))
    assert pairs(corpus) == ["w0/B-PER w1/I-PER w2/B-PER w3 w4/B-LOC"] and not corpus.notes.lines()


def test_bare_tags_alone_are_io_unless_told_otherwise(read):
    content = "Jan person\nNowak person\nśpi O\n"
    assert pairs(read(content)) == ["Jan/B-person Nowak/I-person śpi"]
    assert pairs(read(content, scheme="bare")) == ["Jan/B-person Nowak/B-person śpi"]


@pytest.mark.parametrize("form", ["plain", "\t", ",", ";", "xlsx"])
def test_awkward_words_stay_text(read, form):
    rows = [("a", "O"), *((word, "B-X") for word in AWKWARD)]
    if form == "xlsx":
        corpus = read(workbook({"s": rows}), "a.xlsx")
    elif form == "plain":
        corpus = read("".join(f"{word}\t{tag}\n" for word, tag in rows))
    else:
        csv.writer(text := io.StringIO(), delimiter=form).writerows(rows)
        corpus = read(text.getvalue(), "a.csv")
    assert [row.tokens for row in corpus.split("all")] == [["a", *AWKWARD]]


def test_a_comma_saved_without_quotes_is_still_a_word(read):
    corpus = read('a,O\n,,O\n1,5,O\n",O\nb,B-X\nc,O\n')
    assert pairs(corpus) == ['a , 1,5 " b/B-X c']
    assert list(corpus.notes.places.values()) == [["a.conll:2", "a.conll:3"]]


def test_two_stray_quotes_swallow_no_rows(read):
    assert pairs(read('",O\nLalka,B-X\n",O\n')) == ['" Lalka/B-X "']


def test_a_hashtag_after_a_comment_is_a_word(read):
    assert pairs(read("# sent_id = 1\n#Brexit\tB-EVT\ntrwa\tO\n")) == ["#Brexit/B-EVT trwa"]
    assert pairs(read("a\tO\nb\tEVT\n\n#Brexit\tEVT\ntrwa\tO\n")) == ["a b/B-EVT", "#Brexit/B-EVT trwa"]
    assert pairs(read("Anna,B-PER\nśpi,\n,\n#Brexit,\ntrwa,\n")) == ["Anna/B-PER śpi", "#Brexit trwa"]


@pytest.mark.parametrize(
    "mark",
    ["-DOCSTART- O", "-DOCSTART FILE b/2", "DOCSTART", "-docstart-\tO", "<DOCSTART> O", '<doc id="2">', "# newdoc"],
)
def test_a_document_mark_is_a_break_even_with_no_blank_line(read, mark):
    first, second = read(f"{mark}\nAnna B-PER\n{mark}\nJan B-PER").split("all")
    assert (first.tokens, second.tokens) == (["Anna"], ["Jan"]) and first.doc_id != second.doc_id


def test_every_repair_is_counted_with_its_line(read):
    corpus = read(CLEAN + "a\tB-\nb\t\n\tB-LOC\nc\tI-ORG\nd\t0\ne\tX-PER\nJan\tJan\nK\tI-PER\n")
    assert pairs(corpus)[1] == "Orlen/B-ORG rośnie a b/B-ORG c/I-ORG d e Jan/B-PER K/I-PER"
    assert sorted(place for places in corpus.notes.places.values() for place in places) == sorted(
        f"a.conll:{line}" for line in (8, 9, 10, 12, 13, 14)
    )


def test_a_nested_level_is_counted_and_can_be_chosen(read):
    content = "1\tBank\tB-ORG\tO\n2\tPolski\tI-ORG\tB-LOC\n"
    assert pairs(read(content)) == ["Bank/B-ORG Polski/I-ORG"]
    assert read(content).notes.lines()[0].startswith("1 × nested")
    assert pairs(read(content, tag_column=4, token_column="2")) == ["Bank Polski/B-LOC"]


@pytest.mark.parametrize("shape", ["{} {}", "{} -X- _ {}", "{} {} 0.5", "{},{}", "{}\t{}"])
def test_a_type_may_hold_spaces(read, shape):
    rows = [("dr", "B-Job Title"), ("Ewa", "B-Given Name"), ("Lis", "B-Given Surname"), ("śpi", "O")]
    (sentence,) = read("".join(shape.format(*row) + "\n" for row in rows)).split("all")
    assert list(zip(sentence.tokens, sentence.tags, strict=True)) == rows


def test_a_link_after_the_tag_is_no_part_of_the_type(read):
    assert pairs(read("Nowy Sącz B-LOC Q802\nśpi O\nsam O\n")) == ["Nowy Sącz/B-LOC śpi sam"]


def test_a_typo_with_an_equals_sign_is_counted(read):
    assert read(CLEAN.replace("B-LOC", "B=LOC")).notes.lines() == ["1 × invalid tag 'B=LOC', read as O (a.conll:4)"]


def test_a_first_row_that_may_be_a_header_is_counted(read):
    assert read("słowo\tetykieta\n" + CLEAN).notes.lines() == ["1 × title or header row, left out (a.conll:1)"]


def test_a_zero_for_o_is_counted(read):
    assert read(CLEAN.replace("\tO", "\t0")).notes.lines() == ["2 × tag '0', read as O (a.conll:3)"]


def test_where_two_columns_could_be_the_words_both_are_named(read):
    content = "лема,слово,мітка\nбути,був,O\nу,у,O\nЛьвів,Львові,B-LOC\nбути,є,O\n"
    with pytest.raises(UserError, match=r"column 1 \(лема: бути, у, Львів\) or column 2 \(слово: .*--token-column"):
        read(content)
    assert pairs(read(content, token_column="Слово")) == ["був у Львові/B-LOC є"]
    words_first = "".join("{1},{0},{2}\n".format(*line.split(",")) for line in content.split())
    assert pairs(read(words_first)) == ["був у Львові/B-LOC є"]


def test_where_two_columns_could_be_the_tags_both_are_named(read):
    content = "Anna B-PER B-PER\ni O O\nJan B-PER O\n"
    with pytest.raises(UserError, match=r"column 2 .* or column 3 .*--tag-column"):
        read(content)
    assert pairs(read("word gold guess\n" + content)) == ["Anna/B-PER i Jan/B-PER"]


def conllu(*features):
    return "".join(f"{n}\tw{n}\tw\tX\t_\t_\t0\tdep\t_\t{misc}\n" for n, misc in enumerate(features, 1))


@pytest.mark.parametrize(
    "features",
    [
        "NE=ORG_1 NE=ORG_1-LOC_2|SpaceAfter=No NE=ORG_3 _",
        "Entity=(e1-ORG-1 Entity=(e2-LOC-1)e1)|SpaceAfter=No Entity=(e3-ORG-1-new) _",
        "Entity=(ORG-1 Entity=(LOC-2)ORG-1) Entity=(ORG-3) SpaceAfter=No",
    ],
)
def test_spans_among_the_features_of_conllu(read, features):
    corpus = read(conllu(*features.split()))
    assert pairs(corpus) == ["w1/B-ORG w2/I-ORG w3/B-ORG w4"]
    assert corpus.notes.lines() == ["1 × nested or overlapping span, left out for the outermost (a.conll:1)"]


def test_corefud_mentions_that_are_no_entities_are_counted(read):
    corpus = read(conllu("Entity=(e1--1)", "Entity=(e2-place-1)", "Entity=(e3-person-1"))
    assert [(span.start, span.type, span.entity_id) for span in corpus.split("all")[0].spans] == [(1, "place", "e2")]
    assert list(corpus.notes.places.values()) == [["a.conll:1"], ["a.conll:3"]]


def test_names_come_before_corefud_mentions(read):
    assert pairs(read(conllu("Entity=(e1-person-1)", "Entity=(e2-place-1)|NER=B-LOC"))) == ["w1 w2/B-LOC"]


def test_hidden_sheets_and_legends_are_left_out_and_every_sheet_is_named(read):
    data = [line.split("\t") for line in CLEAN.splitlines()]
    legend = [["tag", "znaczenie"], ["B-PER", "osoba"], ["O", "reszta"]]
    corpus = read(workbook({"old": data, "legenda": legend, "dane": data}, hidden=["old"]), "a.xlsm")
    assert pairs(corpus) == MEANING
    assert list(corpus.notes.places.values()) == [["a.xlsm[old]"], ["a.xlsm[legenda]"], ["a.xlsm[dane]"]]


def test_a_formula_is_its_saved_value(read):
    book = workbook({"s": [["Ewa", "B-PER"], ["=A9", ""], ["Ola", "=B1"], ["=)", "O"]]})
    with pytest.raises(UserError, match=r"a\.xlsx:3: the formula =B1 has no saved value"):
        read(book, "a.xlsx")
    assert pairs(read(with_saved_values(book, {"B1": "B-PER", "A9": ""}), "a.xlsx")) == ["Ewa/B-PER", "Ola/B-PER =)"]


@pytest.mark.parametrize("encoding", ["cp852", "mac-latin2", "utf_16_be", "utf-32"])
def test_any_encoding_that_python_knows(read, encoding):
    assert pairs(read(CLEAN.encode(encoding), encoding=encoding)) == MEANING


@pytest.mark.parametrize("encoding", ["hex", "klingon", "a.conll="])
def test_what_is_no_encoding_is_refused(read, encoding):
    with pytest.raises(UserError, match="there is no encoding"):
        read(CLEAN, encoding=encoding)


@pytest.mark.parametrize("encoding", ["b[1].csv=cp1250", "*.csv=cp1250", "old/*=cp1250", "cp1250, a.conll=utf-8"])
def test_an_encoding_for_one_file(tmp_path, encoding):
    write(tmp_path, {"a.conll": CLEAN, "old/b[1].csv": CLEAN.encode("cp1250")})
    assert pairs(opened(tmp_path, encoding=encoding)) == MEANING * 2


def test_a_legacy_code_page_is_asked_for_and_then_read(read):
    with pytest.raises(UserError, match=r"a\.conll:4: .*--encoding"):
        read(CLEAN.encode("cp1250"))
    assert pairs(read(CLEAN.encode("cp1250"), encoding="cp1250")) == MEANING


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.conll", "no column"),
        ("Anna mieszka w Łodzi.\nJan też.\n", "a.txt", "no column"),
        ("sentence_id,word,tag\n1,,B-PER\n1,,O\n", "a.csv", "no column"),
        ("Anna\t1\nzna\t0\n", "a.tsv", "no column"),
        ("0\t4\tAnna\tAnna\tPER\tx\n9\t12\tJan\tJan\tPER\ty\n", "a.tsv", "without their text"),
        (CLEAN.encode("utf-16le").replace(b"\xf3", b"o"), "a.tsv", "UTF-16"),
        ("text\tlabels\nAnna śpi tu\tB-PER O O\nJan też śpi\tB-PER O O\n", "a.tsv", "whole sentence's tags"),
        ("Anna śpi,\"['B-PER', 'O']\"\n", "a.csv", "whole sentence's tags"),
        (CLEAN, "a.xlsx", "not a readable workbook"),
        (CLEAN, "a.xls", "save it as xlsx"),
    ],
)
def test_what_is_no_corpus_is_refused(read, content, name, message):
    with pytest.raises(UserError, match=message):
        read(content, name)


def test_a_long_file_with_no_sentence_break(read):
    (sentence,) = read("Anna\tB-PER\nśpi\tO\n" * 100_000).split("all")
    assert (len(sentence.tokens), len(sentence.spans)) == (200_000, 100_000)
