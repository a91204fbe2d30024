"""Language codes."""

import re

LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[A-Za-z]{2,4})?")

# ISO 639-1 to ISO 639-3, for the languages of the two papers and their neighbours.
THREE_LETTERS = {
    "ar": "arb", "be": "bel", "bg": "bul", "bs": "bos", "cs": "ces", "da": "dan", "de": "deu", "en": "eng",
    "es": "spa", "et": "est", "fr": "fra", "hi": "hin", "hr": "hrv", "hu": "hun", "it": "ita", "mk": "mkd",
    "nl": "nld", "pl": "pol", "pt": "por", "ru": "rus", "sk": "slk", "sl": "slv", "sr": "srp", "sv": "swe",
    "ta": "tam", "uk": "ukr",
}  # fmt: skip
