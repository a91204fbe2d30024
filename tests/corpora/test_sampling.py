from collections import Counter

from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.corpora.sampling import balanced, fingerprints, sample, without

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
