"""Which languages are nearest to one another, by descent."""

from collections.abc import Iterable
from os.path import commonprefix

# Each branch under its ancestors. WALS would be a download, and knows next to nothing of several Slavic languages.
_BRANCHES = {
    "indo-european balto-slavic slavic east": "ru",
    "indo-european balto-slavic slavic east ruthenian": "be rue uk",
    "indo-european balto-slavic slavic west lechitic": "csb pl szl",
    "indo-european balto-slavic slavic west czech-slovak": "cs sk",
    "indo-european balto-slavic slavic west sorbian": "dsb hsb",
    "indo-european balto-slavic slavic south western": "sl",
    "indo-european balto-slavic slavic south western shtokavian": "bs cnr hr sh sr",
    "indo-european balto-slavic slavic south eastern": "bg cu mk",
    "indo-european balto-slavic baltic": "lt ltg lv",
    "indo-european germanic west anglo-frisian": "en fy sco",
    "indo-european germanic west franconian": "af nl",
    "indo-european germanic west high": "de lb yi",
    "indo-european germanic north mainland": "da nb nn no sv",
    "indo-european germanic north insular": "fo is",
    "indo-european romance western iberian": "ast es gl pt",
    "indo-european romance western gallic": "ca fr oc",
    "indo-european romance": "it ro sc",
    "indo-european celtic": "br cy ga gd",
    "indo-european indo-iranian iranian": "fa ku os ps tg",
    "indo-european indo-iranian indic": "bn gu hi mr ne pa si ur",
    "indo-european": "el hy sq",
    "uralic finnic": "et fi",
    "uralic": "hu",
    "turkic oghuz": "az tk tr",
    "turkic kipchak": "ba crh kk ky tt",
    "turkic karluk": "ug uz",
    "semitic": "am ar he mt ti",
    "dravidian": "kn ml ta te",
}
_DESCENT = {lang: branch.split() for branch, languages in _BRANCHES.items() for lang in languages.split()}


def kinship(lang: str, other: str) -> int:
    """How many ancestors they share. A language is its own closest relative."""

    def descent(code: str) -> list[str]:
        base = code.partition("-")[0]
        return [*_DESCENT.get(base, []), base, code]

    return len(commonprefix([descent(lang), descent(other)]))  # noqa: RUF071


def nearest_languages(lang: str, candidates: Iterable[str]) -> list[str]:
    """The language itself, or else its closest relatives among the candidates; all of them if it has none."""
    shared = {other: kinship(lang, other) for other in candidates}
    return [other for other, ancestors in shared.items() if ancestors == max(shared.values())]
