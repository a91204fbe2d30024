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
