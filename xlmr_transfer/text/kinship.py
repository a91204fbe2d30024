"""Which languages are nearest to one another, by descent in Glottolog's family trees."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from os.path import commonprefix
from pathlib import Path

from huggingface_hub import constants

from xlmr_transfer.errors import UserError
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.text.languages import base_language, language_code


@cache
def _ancestors() -> dict[str, list[str]]:
    """Each language's line, from its family down to itself. It is cached, since the database takes seconds to load."""
    versions = "-".join(map(version, ("xlmr-transfer", "qwanqwa")))
    path = Path(constants.HF_ASSETS_CACHE, "xlmr_transfer", f"ancestors-{versions}.json")
    if path.is_file():
        return read_json(path)
    lines = _from_database()
    with suppress(UserError):  # a shared cache may be read-only
        write_json(path, lines, indent=None)
    return lines


def _from_database() -> dict[str, list[str]]:
    from qq import Database

    return _deepest(
        (language_code(languoid.iso_639_3), [node.id for node in [*reversed(tree), languoid]])
        for languoid in Database.load().all_languoids
        if languoid.iso_639_3 and (tree := languoid.family_tree)
    )


def _deepest(lines: Iterable[tuple[str, list[str]]]) -> dict[str, list[str]]:
    """One code may stand for a language, its macrolanguage and retired codes. They come in no fixed order."""
    return dict(sorted(lines, key=lambda item: (len(item[1]), item[1])))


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
