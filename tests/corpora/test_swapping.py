from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.swapping import with_names_swapped
from xlmr_transfer.text.spans import Span


def test_names_change_places_within_their_type_and_the_other_words_stay():
    rows = [
        Sentence(["Anna", "Nowak", "lubi", "Brno", "."], [Span(0, 2, "PER"), Span(3, 4, "LOC")]),
        Sentence(["Jan", "zna", "Nowy", "Sącz", "!"], [Span(0, 1, "PER"), Span(2, 4, "LOC")]),
    ]
    swapped = list(with_names_swapped(rows * 30, seed=0))
    people, places = ["Anna Nowak", "Jan"], ["Brno", "Nowy Sącz"]
    assert {" ".join(row.tokens) for row in swapped[::2]} == {f"{a} lubi {b} ." for a in people for b in places}
    mentions = {(span.type, row.mention(span)) for row in swapped for span in row.spans}
    assert mentions == {*(("PER", name) for name in people), *(("LOC", name) for name in places)}
    assert swapped == list(with_names_swapped(rows * 30, seed=0)) != list(with_names_swapped(rows * 30, seed=1))


def test_a_name_brings_its_ballots_along_and_stays_in_its_language():
    shares = {"Anna": 0.9, "Nowak": 0.8, "Jan": 0.7, "Олег": 0.6, "śpi": 0.1, "спит": 0.2}

    def row(text, lang):
        words = text.split()
        return Sentence(words, [Span(0, len(words) - 1, "PER")], lang=lang, ballots={"PER": [*map(shares.get, words)]})

    rows = [row("Anna Nowak śpi", "pl"), row("Jan śpi", "pl"), row("Олег спит", "ru")]
    swapped = list(with_names_swapped(rows * 10, seed=0))
    assert swapped != rows * 10 and all(item in rows for item in swapped)
