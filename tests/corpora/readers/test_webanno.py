import pytest

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError

NAMED_ENTITY = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value"
POS = "de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue"


def read(folder, layers, rows, **options):
    header = "#FORMAT=WebAnno TSV 3.3\n" + "".join(f"#T_SP={layer}\n" for layer in layers)
    body = "".join(row.replace(" ", "\t") + "\t\n" if row[:1].isdigit() else row + "\n" for row in rows)
    return opened(write(folder, {"a.tsv": f"{header}\n\n{body}"}) / "a.tsv", **options)


def test_stacked_spans_neighbours_parts_of_words_and_escapes(tmp_path):
    rows = [
        "#Text=Bank Polski Ewa Ola",
        "1-1 0-4 Bank N *[1] ORG[1]",
        "1-2 5-11 Polski A *[1]|*[2] ORG[1]|LOC[2]",
        "1-3 12-15 Ewa N * PER",
        "1-4 16-19 Ola N * PER",
        "",
        "#Text=🎉Brno a\\_b!",
        "2-1 20-26 🎉Brno N _ _",
        "2-1.1 22-26 Brno _ * nam\\_loc",
        "2-2 27-30 a\\_b X * *",
        "2-3 30-31 ! X _ _",
    ]
    corpus = read(tmp_path, [POS, NAMED_ENTITY], rows)
    assert pairs(corpus) == ["Bank/B-ORG Polski/I-ORG Ewa/B-PER Ola/B-PER", "🎉 Brno/B-nam_loc a_b !"]
    assert corpus.split("all")[1].text == "🎉Brno a_b!"
    assert list(corpus.notes.places.values()) == [["a.tsv:15"], ["a.tsv"]]


def test_a_document_with_no_layer_of_entities_has_none(tmp_path):
    assert pairs(read(tmp_path, [POS], ["1-1 0-3 Nic N"])) == ["Nic"]


def test_one_of_several_custom_features_must_be_named(tmp_path):
    layers, rows = ["webanno.custom.Name|kind|mood"], ["1-1 0-3 Ewa PER glad"]
    with pytest.raises(UserError, match=r"--tag-column: Name\.kind, Name\.mood"):
        read(tmp_path, layers, rows)
    assert pairs(read(tmp_path, layers, rows, tag_column="kind")) == ["Ewa/B-PER"]


def test_a_short_row_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.tsv:5: expected"):
        read(tmp_path, [NAMED_ENTITY], ["1-1 0-3 Ewa *"])
