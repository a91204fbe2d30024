from collections import Counter

import pytest

from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.sampling import balanced, fingerprints, sample, split_by_document, without
from xlmr_transfer.text.spans import Span

SENTENCES = [Sentence([f"w{number}"] * 3, [], doc_id=str(number // 4)) for number in range(40)]


def test_a_budget_is_seeded_and_a_larger_one_holds_the_smaller():
    small = sample(SENTENCES, 20, seed=1)
    assert count_words(small) == 21
    assert small == sample(SENTENCES, 20, seed=1) != sample(SENTENCES, 20, seed=2)
    assert all(sentence in sample(SENTENCES, 50, seed=1) for sentence in small)


def test_documents_are_sampled_whole():
    assert list(Counter(row.doc_id for row in sample(SENTENCES, 20, 0, whole_documents=True)).values()) == [4, 4]


def test_copies_are_found_by_their_letters_alone():
    held_out = fingerprints([Sentence(["Кам'янець", ",", "1999"], []), Sentence(["!"], [])])
    others = [Sentence(["Київ"], []), Sentence(["?"], [])]
    assert without([Sentence(["КАМ", "’", "ЯНЕЦЬ", "."], []), *others], held_out) == others


def test_smaller_languages_are_repeated_but_not_without_end():
    groups = [
        [Sentence([lang], [])] * size for lang, size in {"pl": 900, "cs": 600, "sl": 100, "be": 1, "uk": 0}.items()
    ]
    assert Counter(row.tokens[0] for row in balanced(groups)) == {"pl": 900, "cs": 600, "sl": 300, "be": 8}


@pytest.mark.parametrize("sentences_in_a_document", [1, 8, 1000])
def test_a_sentence_keeps_its_split_when_its_file_grows_is_reordered_or_is_relabelled(sentences_in_a_document):
    def splits(numbers, spans):
        rows = [Sentence(["Dziś", f"{n}"], spans, doc_id=str(n // sentences_in_a_document)) for n in numbers]
        return {row.tokens[1]: split for split, part in split_by_document(rows, seed=0).items() for row in part}

    before, after = splits(range(200), []), splits([*range(200, 8000), *range(200)], [Span(0, 1, "PER")])
    assert before.items() <= after.items()
    assert Counter(after.values()) == pytest.approx({"train": 5600, "validation": 800, "test": 1600}, abs=300)
    assert (len({after[str(n)] for n in range(8)}) == 1) == (sentences_in_a_document == 8)
