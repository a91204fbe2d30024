import numpy as np
import pytest

from xlmr_transfer.projection.selection import poverty_warning, rank_sources, top_sentences


@pytest.mark.parametrize(
    ("order", "ranked"),
    [("f1", ["en", "de", "pl"]), ("similarity", ["pl", "de", "en"]), ("product", ["de", "pl", "en"])],
)
def test_sources_are_ranked(order, ranked):
    assert rank_sources({"en": 0.9, "de": 0.8, "pl": 0.6}, {"en": 0.5, "de": 0.7, "pl": 0.8}, order, 0) == ranked


def test_an_unknown_figure_counts_as_the_mean():
    assert rank_sources({"en": 0.9, "xx": None, "pl": 0.5}, {}, "product", 0) == ["en", "xx", "pl"]


def test_sentences_with_entities_keep_their_share_and_unusable_ones_are_never_kept():
    merit = np.array([1.0, 0.9, 0.8, 0.5, 0.6])
    usable, has_entities = np.array([False, True, True, True, True]), np.array([False, False, False, True, True])
    assert top_sentences(merit, usable, None, 2).tolist() == [1, 2]
    assert top_sentences(merit, usable, has_entities, 2).tolist() == [1, 4]
    assert top_sentences(merit, usable, has_entities, 9).tolist() == [1, 2, 3, 4]


def test_text_that_is_poor_in_entities_is_warned_of():
    assert poverty_warning({"PER": 15, "ORG": 12}) is None
    assert "poor in ORG entities" in poverty_warning({"PER": 25, "ORG": 0.3})
    assert "poor in entities" in poverty_warning({"PER": 3, "ORG": 3})
