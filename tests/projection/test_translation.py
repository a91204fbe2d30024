from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.projection.translation import Translator
from xlmr_transfer.text.spans import to_spans

LEXICON = {
    "new": ["nieuw"],
    "new zealand": ["nieuw-zeeland"],
    "zealand visits": ["wrong"],
    "visits": ["bezoeken", "bezoekt"],
    "holland": ["de nederlanden"],
    "un": ["vn"],
}


def test_longest_match_with_labels_and_capitals_carried_and_unknown_words_copied():
    words, tags = "Ardern New Zealand visits Holland , UN", "B-PER B-LOC I-LOC O B-LOC O B-ORG"
    translated = Translator(LEXICON, "nl", {"bezoekt": 3}).translate(Sentence(words.split(), to_spans(tags.split())))
    assert " ".join(translated.tokens) == "Ardern Nieuw-zeeland bezoekt De Nederlanden , VN"
    assert " ".join(translated.tags) == "B-PER B-LOC O B-LOC I-LOC O B-ORG"
    assert translated.coverage == 6 / 7


def test_a_phrase_is_not_matched_across_the_edge_of_an_entity():
    translated = Translator(LEXICON, "nl", {}).translate(Sentence(["Zealand", "visits"], to_spans(["B-LOC", "O"])))
    assert (translated.tokens, translated.tags) == (["Zealand", "bezoeken"], ["B-LOC", "O"])
