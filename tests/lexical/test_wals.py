from xlmr_transfer.lexical.wals import Wals


def test_similarity_says_how_many_features_it_rests_on(real_data):
    wals = Wals()
    pairs = {("pl", "cs"): (37, 54), ("ru", "uk"): (53, 56), ("ru", "be"): (21, 29), ("ru", "eng"): (108, 156)}
    assert {pair: wals.similarity(*pair) for pair in pairs} == pairs
    assert (wals.similarity("sk", "sk").shared, wals.similarity("hr", "sr").value) == (13, 1)
    assert wals.similarity("pl", "xx").value is None
