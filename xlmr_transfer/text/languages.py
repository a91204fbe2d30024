"""Language codes: one spelling for each language, by BCP 47 and the Unicode CLDR."""

import re
from collections.abc import Iterable
from functools import lru_cache

from langcodes import Language, LanguageTagError

# The shape of a code once `language_code` has spelt it.
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[A-Za-z]{2,4}){0,2}")

_ANY_SPELLING = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z]{2,4}){0,2}")


@lru_cache(maxsize=4096)
def _parse(text: str) -> Language | None:
    try:
        parsed = Language.get(text) if _ANY_SPELLING.fullmatch(text) else None
    except LanguageTagError:
        return None
    if not parsed or not parsed.language or parsed.extlangs or not parsed.is_valid():
        return None
    return parsed.prefer_macrolanguage()


def is_language(text: str) -> bool:
    """Whether it is the code of a language, in any spelling. `ua` is a country's."""
    return _parse(text) is not None


@lru_cache(maxsize=4096)
def language_code(text: str) -> str:
    """`pl` for `PL`, `pol`, `pl-PL` and `pol_Latn`. What is no code stays as it is.

    A script or a region stays only where it is not the language's usual one, as in `sr-Latn` and `fr-CA`.
    """
    if (parsed := _parse(text)) is None:
        return text
    usual, full = Language.make(parsed.language).maximize(), parsed.maximize()
    # Corpora and vectors differ from CLDR in two customs: Tagalog is `tl`, and a bare `pt` is not Brazil's.
    base = "tl" if parsed.language == "fil" else parsed.language
    usual_region = "PT" if base == "pt" else usual.territory
    region = parsed.territory if parsed.territory != usual_region else None
    implied_script = Language.make(parsed.language, territory=region).maximize().script
    script = full.script if parsed.script and full.script != implied_script else None
    return "-".join(filter(None, [base, script, region]))


def language_named(text: str) -> str:
    """The code that a header's cell stands for, such as `pol`, `text_pl`, `Polish` or `polski`; or nothing."""
    for code in (text, text.partition("_")[2]):
        if is_language(code):
            return language_code(code)
    try:
        return language_code(Language.find(text).to_tag()) if len(text.split()) <= 2 else ""
    except LookupError:
        return ""


def base_language(text: str) -> str:
    """Without script or region."""
    return language_code(text).partition("-")[0]


def is_within(lang: str, wanted: str) -> bool:
    """`pt-BR` is within `pt`, and every language within none."""
    return not wanted or language_code(wanted) in (language_code(lang), base_language(lang))


def find_language(wanted: str, offered: Iterable[str]) -> str | None:
    """The one of `offered`, as it is spelt there, that is this language; or else a form of it from another region."""

    def written_form(text: str) -> tuple[str, str | None]:
        return base_language(text), parsed.maximize().script if (parsed := _parse(text)) else text

    alike = [text for text in offered if written_form(text) == written_form(wanted)]
    return min(
        alike, key=lambda text: (language_code(text) != language_code(wanted), len(language_code(text))), default=None
    )


def language_pair(text: str) -> tuple[str, str] | None:
    """The two languages of `uk-pl` or `sr-Latn-eng`."""
    parts = text.split("-")
    halves = [("-".join(parts[:cut]), "-".join(parts[cut:])) for cut in range(1, len(parts))]
    first, second = max(halves, key=lambda pair: sum(map(is_language, pair)), default=("", ""))
    return (language_code(first), language_code(second)) if first and second else None
