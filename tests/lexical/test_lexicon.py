import pytest

from tests.reading import write
from xlmr_transfer import UserError
from xlmr_transfer.lexical.lexicon import find_lexicon


@pytest.mark.parametrize(
    "content", ["Haus house\nHaus home\n", "\ufeffHaus\thouse\t0.9\r\n\r\nHaus\thome\t0.8", "Haus;house\nHaus;home"]
)
def test_a_lexicon_is_used_in_either_direction_and_through_a_pivot(tmp_path, content):
    write(tmp_path, {"a": content, "b": "huis\thouse\nthuis\thome\nkat\tcat\n"})
    names = [f"{tmp_path / 'a'}:de-en", f"{tmp_path / 'b'}:nl-en"]
    assert find_lexicon(names, "en", "de") == {"house": ["Haus"], "home": ["Haus"]}
    assert find_lexicon(names, "de", "nl") == {"haus": ["huis", "thuis"]}
    with pytest.raises(UserError, match="no lexicon leads from es to nl"):
        find_lexicon(names, "es", "nl")


def test_muse_by_name(real_data):
    assert "huis" in find_lexicon(["muse:de-en", "muse:en-nl"], "de", "nl")["haus"]
