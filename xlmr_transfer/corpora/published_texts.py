"""The published collections of parallel text, by name."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from xlmr_transfer.corpora.download import GitHub, Unpinned, fetch
from xlmr_transfer.corpora.parallel import Group, of_bitext, of_files
from xlmr_transfer.corpora.readers.bitexts import open_bitext
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import language_code

NTREX = GitHub("ntrex", "MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf")
WMT_NEWS = GitHub(
    "wmt-news",
    "Helsinki-NLP/OPUS-MT-testsets",
    "ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180",
    "datasets/statmt/wmt_newstest",
)
MAFAND = GitHub("mafand", "masakhane-io/lafand-mt", "d441f8b063d63e95eafb72e84317359e27abf95e")
BIBLE = Unpinned("bible-nt", "New Testament translations, one verse to a line (or use opus:bible-uedin)")
OPUS = "https://object.pouta.csc.fi/OPUS-{name}/{version}/moses/{pair}.txt.zip"
_OPUS_VERSIONS = {"Europarl": "v8", "bible-uedin": "v1"}
# As NTREX's files spell them.
_NTREX_CODES = """
    afr amh arb aze-Latn bak bel bem ben bod bos bul cat ces ckb-Arab cym dan deu div dzo ell eng eng-GB eng-IN est
    eus ewe fao fas fij fil fin fra fra-CA fuc gle glg guj hau heb hin hmn hrv hun hye ibo ind isl ita jpn kan kat kaz
    khm kin kir kmr kor lao lav lit ltz mal mar mey mkd mlg mlt mon mri msa mya nde nep nld nno nob nso nya orm pan
    pol por por-BR prs pus ron rus shi sin slk slv smo sna-Latn snd-Arab som spa spa-MX sqi srp-Cyrl srp-Latn ssw swa
    swe tah tam tat tel tgk-Cyrl tha tir ton tsn tuk tur uig ukr urd uzb ven vie wol xho yor yue zho-CN zho-TW zul
"""
_NTREX_LANGUAGES = {language_code(code): code for code in _NTREX_CODES.split()}
_MAFAND_SPLITS = dict.fromkeys(["hau", "ibo", "yor", "zul"], ("train", "dev", "test")) | dict.fromkeys(
    ["nya", "sna", "swa", "xho"], ("dev", "test")
)
_MAFAND_LANGUAGES = {language_code(code): code for code in sorted(_MAFAND_SPLITS)}


@dataclass(frozen=True)
class TextEntry:
    languages: tuple[str, ...]
    licence: str
    # Given some of its languages, the parts that have the first, each with those of the others that it has too.
    groups: Callable[[Sequence[str]], list[Group]]


def _line_aligned(sections_in: Callable[[str], dict[str, Path]], languages: Sequence[str]) -> list[Group]:
    sections: dict[str, dict[str, Path]] = defaultdict(dict)
    for lang in languages:
        for section, path in sections_in(lang).items():
            sections[section][lang] = path
    return [of_files(paths, "utf-8") for paths in sections.values() if languages[0] in paths]


def _ntrex(lang: str) -> dict[str, Path]:
    return {"": NTREX.file(f"NTREX-128/newstest2019-{'src' if lang == 'en' else 'ref'}.{_NTREX_LANGUAGES[lang]}.txt")}


def _wmt_news(lang: str) -> dict[str, Path]:
    years = range(2012 if lang == "ru" else 2008, 2014)
    return {str(year): WMT_NEWS.file(f"{year}/newstest{year}.{lang}") for year in years}


def _bible(lang: str) -> dict[str, Path]:
    return {"": BIBLE.file(f"nt.{lang}")}


def _mafand(languages: Sequence[str]) -> list[Group]:
    """Each language has news of its own, paired with English."""
    partners = languages[:1] if languages[0] != "en" else languages[1:] or list(_MAFAND_LANGUAGES)
    codes = [_MAFAND_LANGUAGES[lang] for lang in partners]
    paths = [MAFAND.file(f"data/tsv_files/en-{code}/{split}.tsv") for code in codes for split in _MAFAND_SPLITS[code]]
    return [of_bitext(open_bitext(path, None, "utf-8"), languages) for path in paths]


TEXTS = {
    "ntrex": TextEntry(tuple(_NTREX_LANGUAGES), "cc-by-sa-4.0", partial(_line_aligned, _ntrex)),
    "wmt-news": TextEntry(("cs", "de", "en", "es", "ru"), "unknown", partial(_line_aligned, _wmt_news)),
    "mafand": TextEntry(("en", *_MAFAND_LANGUAGES), "cc-by-nc-4.0", _mafand),
    "bible-nt": TextEntry(("be", "bg", "cs", "en", "pl", "ru", "sl", "uk"), "other", partial(_line_aligned, _bible)),
}


def opus_group(release: str, target: str, source: str) -> Group:
    name, _, version = release.partition("/")
    if not (version := version or _OPUS_VERSIONS.get(name, "")):
        raise UserError(f"name a release of opus:{name}, as in opus:{name}/v1.")
    pair = "-".join(sorted([target, source]))
    archive = fetch(OPUS.format(name=name, version=version, pair=pair), f"opus/{name}", f"{pair}.txt.zip")
    try:
        members = {lang: zipfile.Path(archive, f"{name}.{pair}.{lang}") for lang in (target, source)}
    except zipfile.BadZipFile as error:
        raise UserError(f"{archive} is no zip archive. Delete it and try again.") from error
    return of_files(cast(dict[str, Path], members), "utf-8")
