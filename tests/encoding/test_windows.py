from hypothesis import given
from hypothesis import strategies as st

from xlmr_transfer.encoding.windows import batches_by_length, cut_windows, fill_batches


@given(st.data(), st.integers(1, 12), st.integers(0, 5))
def test_windows_fit_and_keep_each_word_exactly_once(data, widest, context):
    counts = data.draw(st.lists(st.integers(0, widest), min_size=data.draw(st.integers(0, 30))))
    width = widest + 2 * context
    windows = cut_windows(counts, width, context)
    assert [word for window in windows for word in window.kept] == list(range(len(counts)))
    for read, kept in windows:
        assert set(kept) <= set(read)
        assert sum(counts[word] for word in read) <= width


def test_windows_overlap_by_their_context():
    assert cut_windows([1] * 12, width=6, context=1) == [
        (range(6), range(5)),
        (range(4, 10), range(5, 9)),
        (range(8, 12), range(9, 12)),
    ]


def test_batches_fill_in_order_and_an_oversized_item_goes_alone():
    assert fill_batches(range(5), [2, 3, 9, 1, 5], budget=5) == [[0, 1], [2], [3], [4]]


def test_the_longest_go_first():
    assert batches_by_length([2, 3, 9, 1, 5], budget=5) == [[2], [4], [1, 0], [3]]
