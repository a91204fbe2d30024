"""Unlabelled and parallel text: the published collections by name, or a user's files."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.download import GitHub, Unpinned, fetch
from xlmr_transfer.corpora.loading import keep_types, open_corpus
from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.parallel import Group, of_files
from xlmr_transfer.corpora.readers.lines import read_lines
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import language_code
from xlmr_transfer.text.sentences import split_sentences

NTREX = GitHub("ntrex", "MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf")
WMT_NEWS = GitHub(
    "wmt-news",
    "Helsinki-NLP/OPUS-MT-testsets",
    "ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180",
    "datasets/statmt/wmt_newstest",
)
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


@dataclass(frozen=True)
class TextEntry:
    languages: tuple[str, ...]
    licence: str
    # The file of each section in a language. A section that the language lacks is left out.
    sections: Callable[[str], dict[str, Path]]


def _ntrex(lang: str) -> dict[str, Path]:
    code = _NTREX_LANGUAGES[lang]
    return {"": NTREX.file(f"NTREX-128/newstest2019-{'src' if lang == 'en' else 'ref'}.{code}.txt")}


def _wmt_news(lang: str) -> dict[str, Path]:
    years = range(2012 if lang == "ru" else 2008, 2014)
    return {str(year): WMT_NEWS.file(f"{year}/newstest{year}.{lang}") for year in years}


TEXTS = {
    "ntrex": TextEntry(tuple(_NTREX_LANGUAGES), "cc-by-sa-4.0", _ntrex),
    "wmt-news": TextEntry(("cs", "de", "en", "es", "ru"), "unknown", _wmt_news),
    "bible-nt": TextEntry(
        ("be", "bg", "cs", "en", "pl", "ru", "sl", "uk"), "other", lambda lang: {"": BIBLE.file(f"nt.{lang}")}
    ),
}


def text_licence(source: str) -> str:
    entry = TEXTS.get(source) or CATALOG.get(source)
    return entry.licence if entry else "unknown"


def read_unlabelled(name: CorpusName, encoding: str) -> list[Sentence]:
    """A file has a sentence or a paragraph to a line. A labelled corpus of the catalog gives its training text."""
    if name.source in CATALOG:
        return keep_types(open_corpus(name).split("train"), ())
    if name.source in TEXTS:
        paths, encoding = list(_entry(name.source, name.lang).sections(name.lang).values()), "utf-8"
    elif not (paths := [Path(name.source)])[0].is_file():
        raise UserError(f"{name.source} is neither a file nor one of {', '.join(TEXTS)}. Check the path.")
    return [
        Sentence([line[start:end] for start, end in offsets], [], lang=name.lang)
        for path in paths
        for line in read_lines(path, encoding)
        for offsets in split_sentences(line)
    ]


def _entry(source: str, lang: str) -> TextEntry:
    if lang not in TEXTS[source].languages:
        raise UserError(f"{source} has no {lang}. Its languages are {', '.join(TEXTS[source].languages)}.")
    return TEXTS[source]


def parallel_groups(names: Sequence[str], target: str, sources: Sequence[str], encoding: str) -> list[Group]:
    """The line-aligned texts behind catalog names, `opus:NAME`, prefixes of `PREFIX.LANG`, and `FILE:LANG`."""
    groups: list[Group] = []
    files = {}
    for given in names:
        name = CorpusName.parse(given)
        if given.startswith("opus:"):
            groups += [_opus(given.removeprefix("opus:"), target, source) for source in sources]
        elif given in TEXTS:
            groups += _sections(_entry(given, target), [target, *sources])
        elif given == "starter":
            offered = [target, *(lang for lang in sources if lang in CATALOG[given].languages)]
            rows = {lang: read_unlabelled(CorpusName(given, lang), encoding) for lang in offered}
            groups.append({lang: (given, [row.text or "" for row in rows[lang]]) for lang in offered})
        elif name.lang:
            if name.lang in files:
                raise UserError(f"--parallel has two files in {name.lang}. Name separate bitexts by their prefixes.")
            files[name.lang] = Path(name.source)
        elif Path(f"{given}.{target}").is_file():
            paths = {lang: Path(f"{given}.{lang}") for lang in [target, *sources]}
            groups.append(of_files({lang: path for lang, path in paths.items() if path.is_file()}, encoding))
        else:
            raise UserError(
                f"there is no {given}.{target}. Give --parallel FILE:LANG for each language, a prefix of such "
                f"files, opus:NAME, or one of {', '.join(TEXTS)}."
            )
    if files and target not in files:
        raise UserError(f"--parallel has no file in the target language. Add FILE:{target}.")
    return groups + ([of_files(files, encoding)] if files else [])


def names_with_language(names: Sequence[str], lang: str) -> list[str]:
    """Those of the names for `parallel_groups` that may have this language. All `FILE:LANG` are one text."""
    files = {name: CorpusName.parse(name).lang for name in names if not name.startswith("opus:")}

    def has_it(name: str) -> bool:
        if entry := TEXTS.get(name) or CATALOG.get(name):
            return lang in entry.languages
        return lang in files.values() if files.get(name) else name not in files or Path(f"{name}.{lang}").is_file()

    return list(filter(has_it, names))


def _sections(entry: TextEntry, languages: Sequence[str]) -> list[Group]:
    sections: dict[str, dict[str, Path]] = defaultdict(dict)
    for lang in (lang for lang in languages if lang in entry.languages):
        for section, path in entry.sections(lang).items():
            sections[section][lang] = path
    return [of_files(paths, "utf-8") for paths in sections.values() if languages[0] in paths]


def _opus(release: str, target: str, source: str) -> Group:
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
