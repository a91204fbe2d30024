import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlmr_transfer.text.spans import Span, bare_tags_open, outermost, to_characters, to_spans, to_tags, to_words

# The prefix of an entity's only, first, middle and last word.
SCHEMES = {
    "IOB2": ("B-", "B-", "I-", "I-"),
    "underscores": ("B_", "B_", "I_", "I_"),
    "BIOES": ("S-", "B-", "I-", "E-"),
    "BILOU": ("U-", "B-", "I-", "L-"),
    "BMES": ("S-", "B-", "M-", "E-"),
    "IOE2": ("E-", "I-", "I-", "E-"),
    "bare openers": ("", "", "I-", "I-"),
}
OFFSETS = [(0, 4), (5, 13), (13, 14), (17, 20)]


@st.composite
def layouts(draw, least_gap=0):
    """Spans, and the length of their sentence."""
    spans, end = [], 0
    types = st.sampled_from(["PER", "LOC", "ORG", "MISC", "creative-work"])
    for gap, length, type_ in draw(st.lists(st.tuples(st.integers(least_gap, 2), st.integers(1, 4), types))):
        spans.append(Span(end + gap, end := end + gap + length, type_))
    return spans, end + draw(st.integers(0, 2))


def spell(spans, length, only, first, middle, last):
    tags = ["O"] * length
    for start, end, type_, _ in spans:
        prefixes = [only] if end - start == 1 else [first, *[middle] * (end - start - 2), last]
        tags[start:end] = [prefix + type_ for prefix in prefixes]
    return tags


@pytest.mark.parametrize("scheme", SCHEMES)
@given(layouts())
def test_spans_are_read_back_from_every_scheme(scheme, layout):
    assert to_spans(spell(*layout, *SCHEMES[scheme]), bare_opens=scheme == "bare openers") == layout[0]


@pytest.mark.parametrize("prefix", ["I-", ""])
@given(layouts(least_gap=1))
def test_spans_that_do_not_touch_are_read_back_from_io(prefix, layout):
    assert to_spans(spell(*layout, *[prefix] * 4)) == layout[0]


@given(layouts())
def test_spans_are_read_back_from_iob1(layout):
    tags = spell(*layout, *["I-"] * 4)
    for start, _, type_, _ in layout[0]:
        if start and tags[start - 1][2:] == type_:
            tags[start] = f"B-{type_}"
    assert to_spans(tags) == layout[0]


@given(layouts())
def test_tags_are_written_in_iob2(layout):
    assert to_tags(*layout) == spell(*layout, *SCHEMES["IOB2"])


@pytest.mark.parametrize(("tags", "opens"), [("O PER LOC", False), ("O PER I-PER", True)])
def test_bare_tags_open_only_beside_inside_tags(tags, opens):
    assert bare_tags_open(tags.split()) == opens


def test_of_overlapping_spans_the_first_and_longest_is_kept():
    spans = [Span(2, 4, "PER"), Span(0, 1, "LOC"), Span(0, 3, "ORG"), Span(3, 5, "LOC")]
    assert outermost(spans) == [Span(0, 3, "ORG"), Span(3, 5, "LOC")]


def test_a_span_of_words_becomes_one_of_characters():
    assert to_characters(Span(1, 3, "PER", "id"), OFFSETS) == Span(5, 14, "PER", "id")


@pytest.mark.parametrize(
    ("characters", "words"), [((5, 13), (1, 2)), ((2, 6), (0, 2)), ((4, 14), (1, 3)), ((14, 17), (3, 3))]
)
def test_a_span_of_characters_becomes_the_words_it_touches(characters, words):
    assert to_words(Span(*characters, "PER"), OFFSETS) == Span(*words, "PER")
