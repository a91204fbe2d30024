import json

import pytest
from datasets import ClassLabel, Dataset, Features, List, Value

from tests.reading import opened, pairs, write
from xlmr_transfer import UserError, load_corpus

TEXT = "😀 Anna Nowak zna Łódź"
MEANING = ["😀 Anna/B-PER Nowak/I-PER zna Łódź/B-LOC"]
SPANS = [(2, 12, "PER"), (17, 21, "LOC")]


def objects(*keys):
    return [dict(zip(keys, span, strict=True)) for span in SPANS]


@pytest.mark.parametrize("spelling", [json.dumps, lambda record: json.dumps([record], indent=2)])
@pytest.mark.parametrize(
    "record",
    [
        {"tokens": TEXT.split(), "ner_tags": ["O", "B-PER", "I-PER", "O", "B-LOC"]},
        {"words": TEXT.split(), "labels": ["O", "PER", "PER", "O", "LOC"]},
        {"text": TEXT, "label": SPANS},
        {"text": TEXT, "entities": objects("start_offset", "end_offset", "label")},
        {"text": TEXT, "spans": objects("start", "end", "label"), "tokens": [{"text": "😀"}]},
        {"text": TEXT, "entities": objects("start", "end", "type")},
        [TEXT, {"entities": SPANS}],
        {"text": TEXT, "label": [[2.0, 12.0, "PER"], ["17", "21", "LOC"]]},
        {"text": TEXT, "label": [*SPANS, (7, 12, "ORG")]},
    ],
)
def test_the_shapes_that_labelling_tools_write(tmp_path, record, spelling):
    assert pairs(opened(write(tmp_path, {"a": spelling(record)}) / "a")) == MEANING


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"tokens": ["a"], "tags": []}', "1 tokens but 0 tags"),
        ('{"tokens": ["a"], "tags": [1]}', "not names"),
        ('{"tokens": [1], "tags": ["O"]}', "not a string"),
        ('{"tokens": ["\\ud83d"], "tags": ["O"]}', "half of a character"),
        ('{"tokens": ["a"], "tags": ["O"], "text": "b", "offsets": [[0, 1]]}', "offsets"),
        ('{"text": "a", "label": [[0, 9, "PER"]]}', "does not fit"),
        ('{"text": "ab", "entities": [{"start": 0, "end": 1, "type": "PER", "text": "b"}]}', "does not fit"),
        ('{"text": "a", "label": ["positive"]}', "not a span"),
        ('{"text": "a"}', "found neither"),
        ('{"text": "a", ', "not JSON"),
        ("7", "not an object"),
    ],
)
def test_a_faulty_record_is_named_with_its_line(tmp_path, line, message):
    with pytest.raises(UserError, match=rf"a\.jsonl:3: .*{message}"):
        opened(write(tmp_path, {"a.jsonl": '{"text": "a", "label": []}\n\n' + line}) / "a.jsonl")


def test_offsets_that_have_slipped_into_a_word_are_counted(tmp_path):
    corpus = opened(write(tmp_path, {"a": json.dumps({"text": TEXT[2:], "label": [[1, 10, "PER"]]})}) / "a")
    assert corpus.notes.lines() == ["1 × span edge inside a word, which is cut there (a:1)"]


def test_labels_are_matched_by_name_across_data_sets():
    def rows(names):
        features = Features({"tokens": List(Value("string")), "ner_tags": List(ClassLabel(names=names))})
        return Dataset.from_dict({"tokens": [["a"]], "ner_tags": [[1]]}, features)

    joined = load_corpus(rows(["O", "B-PER", "B-LOC"]), rows(["O", "B-LOC", "B-PER"]), tag_names=["O", "X"])["train"]
    names = joined.features["ner_tags"].feature.names
    assert [names[tags[0]] for tags in joined["ner_tags"]] == ["B-PER", "B-LOC"]
    assert len(set(joined["id"])) == 2


def test_tags_that_are_numbers_take_their_names_from_a_flag(tmp_path):
    path = write(tmp_path, {"a.jsonl": '{"tokens": ["Anna", "Nowak", "śpi"], "tags": [1, 2, 0]}'}) / "a.jsonl"
    assert pairs(opened(path, tag_names=["O", "B-PER", "I-PER"])) == ["Anna/B-PER Nowak/I-PER śpi"]
    with pytest.raises(UserError, match=r"only 2 are named.*--tag-names"):
        opened(path, tag_names=["O", "B-PER"])


def test_an_empty_or_null_list_of_spans_hides_nothing(tmp_path):
    content = '{"text": "Anna śpi", "spans": [], "label": [[0, 4, "PER"]]}\n{"text": "Nic", "label": null}\n'
    assert pairs(opened(write(tmp_path, {"a.jsonl": content}) / "a.jsonl")) == ["Anna/B-PER śpi", "Nic"]


def test_a_corrected_tag_overrules_its_ballot(tmp_path):
    content = '{"tokens": ["Anna", "śpi"], "ner_tags": ["B-PER", "O"], "ballots": {"O": [1, 0.6], "LOC": [0, 0.4]}}'
    corpus = opened(write(tmp_path, {"a.jsonl": content}) / "a.jsonl")
    assert corpus.split("all")[0].ballots == {"O": [0, 0.6], "LOC": [0, 0.4], "PER": [1, 0]}
    assert corpus.notes.lines() == ["1 × ballot that its tag overrules (a.jsonl:1)"]
