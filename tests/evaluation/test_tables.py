import pytest

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.evaluation.tables import score_tables, selection_score
from xlmr_transfer.text.spans import Span

PERSON = Span(0, 1, "PER")


def part(corpus, lang, **options):
    return Part(corpus, lang, [Sentence(["Anna", "Brexit"], [PERSON], str(number)) for number in range(20)], **options)


def test_each_corpus_has_an_equal_say_and_differences_are_from_the_control():
    right, none = [[PERSON]] * 20, [[]] * 20
    parts = [part("news", "cs"), part("news", "ru"), part("wiki", "ru")]
    tables = score_tables(parts, {"control": [right, none, none], "method": [right, none, right]}, ["PER"])
    assert [selection_score(tables, arm) for arm in ("control", "method")] == [0.25, 0.75]
    assert tables["news"]["mean"]["method"]["difference"] == {"value": 0, "low": 0, "high": 0}
    assert tables["wiki"]["ru"]["method"]["difference"] == {"value": 1, "low": 1, "high": 1}


def test_a_corpus_with_entity_ids_also_gets_the_bsnlp_scores_of_its_documents():
    gold = [Sentence([word], [PERSON._replace(entity_id="anna")], "doc") for word in ("Anna", "ANNA", "Anny")]
    tables = score_tables([Part("news", "pl", gold)], {"control": [[[PERSON], [], []]]}, ["PER"])
    scores = tables["news"]["pl"]["control"]
    assert [scores["recall"], *(row["recall"] for row in scores["bsnlp"].values())] == [1 / 3, 1 / 2, 1, 1]


@pytest.mark.parametrize(("annotated", "precision"), [(["PER"], 1.0), (None, 0.5)])
def test_a_type_is_spurious_unless_the_corpus_is_known_not_to_label_it(annotated, precision):
    predicted = {"control": [[[PERSON, Span(1, 2, "EVT")]] * 20]}
    tables = score_tables([part("news", "cs", annotated_types=annotated)], predicted, ["EVT", "PER"])
    assert tables["news"]["cs"]["control"]["precision"] == precision
