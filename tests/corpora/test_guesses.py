import numpy as np

from xlmr_transfer.corpora.guesses import mended
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.text.spans import to_spans

TYPES = ["DATE", "LOC"]


def guess(text, tags, doubt=0.0):
    shares = np.eye(3)[[["", *TYPES].index(tag[2:]) for tag in tags.split()]] * (1 - doubt) + doubt / 3
    ballots = dict(zip(["O", *TYPES], shares.T.tolist(), strict=True))
    return Sentence(text.split(), to_spans(tags.split()), ballots=ballots)


LABELLED = [guess("in Rome last week", "O B-LOC B-DATE I-DATE")]
PLAIN = [guess("Kano Abuja", "B-LOC B-LOC")] * 2


def tags(guessed, labelled=LABELLED):
    return [" ".join(row.tags) for row in mended(guessed, TYPES, labelled)]


def test_a_name_takes_the_type_of_its_other_mentions():
    assert tags([*PLAIN, guess("mutanen Kano", "O O")]) == ["B-LOC B-LOC", "B-LOC B-LOC", "O B-LOC"]


def test_sentences_that_are_unsure_or_have_no_entity_are_left_out():
    assert tags([guess("a Jos", "O B-LOC", doubt=0.9), guess("babu kome", "O O")]) == []


def test_only_a_type_that_the_labels_write_with_capitals_loses_its_lower_case_opening():
    guessed = [*PLAIN, guess("jihar Kano ranar Talata", "B-LOC I-LOC B-DATE I-DATE")]
    assert tags(guessed)[-1] == "O B-LOC B-DATE I-DATE"
    assert tags(guessed, [guess("a jihar Yobe", "O B-LOC I-LOC")])[-1] == "B-LOC I-LOC B-DATE I-DATE"


def test_a_text_that_writes_names_in_lower_case_keeps_them():
    assert tags([guess("Ina kano", "O B-LOC")]) == ["O B-LOC"]
