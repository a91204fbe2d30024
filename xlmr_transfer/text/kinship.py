"""Which languages are nearest to one another, by descent in Glottolog's family trees."""

from collections.abc import Iterable
from functools import cache
from os.path import commonprefix

from qq import Database

from xlmr_transfer.text.languages import base_language, language_code


@cache
def _ancestors() -> dict[str, list[str]]:
    """Each language's line, from its family down to itself. It takes seconds to load, so only a choice asks for it."""
    lines: dict[str, list[str]] = {}
    # A macrolanguage such as `sw` may have no place in a tree, and then has that of its main member, `swh`.
    for languoid in Database.load().all_languoids:
        if languoid.iso_639_3 and (tree := languoid.family_tree):
            lines.setdefault(language_code(languoid.iso_639_3), [node.id for node in [*reversed(tree), languoid]])
    return lines


def kinship(lang: str, other: str) -> int:
    """How many ancestors they share. A language is its own closest relative."""

    def descent(code: str) -> list[str]:
        base = base_language(code)
        return [*_ancestors().get(code, _ancestors().get(base, [])), base, code]

    return len(commonprefix([descent(language_code(lang)), descent(language_code(other))]))  # noqa: RUF071


def by_kinship(lang: str, candidates: Iterable[str]) -> list[str]:
    """The nearest first. Those that are as near keep their order."""
    candidates = list(candidates)
    return sorted(candidates, key=lambda other: -kinship(lang, other)) if len(candidates) > 1 else candidates


def nearest_languages(lang: str, candidates: Iterable[str]) -> list[str]:
    """The language itself, or else its closest relatives among the candidates; all of them if it has none."""
    candidates = list(candidates)
    if lang in candidates:
        return [lang]
    ranked = by_kinship(lang, candidates)
    return ranked[:1] + [other for other in ranked[1:] if kinship(lang, other) == kinship(lang, ranked[0])]
