"""From the name of an unlabelled or a parallel text to its sentences, wherever they come from."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from datasets import Dataset

from xlmr_transfer.corpora.catalog import CATALOG
from xlmr_transfer.corpora.hub_datasets import hub_dataset, hub_licence
from xlmr_transfer.corpora.inputs import Inputs
from xlmr_transfer.corpora.loading import keep_types, may_be_on_the_hub, open_corpus
from xlmr_transfer.corpora.names import CorpusLike, CorpusName
from xlmr_transfer.corpora.parallel import Group, of_bitext, of_files
from xlmr_transfer.corpora.published_texts import TEXTS, TextEntry, opus_group
from xlmr_transfer.corpora.readers.bitexts import Bitext, bitext_of_datasets, open_bitext
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, WHOLE, Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.languages import find_language, is_language, language_pair
from xlmr_transfer.text.sentences import split_sentences

_OPUS = "opus:"


def text_licence(source: str) -> str:
    if entry := TEXTS.get(source) or CATALOG.get(source):
        return entry.licence
    return hub_licence(source) if may_be_on_the_hub(source) else "unknown"


def read_unlabelled(name: CorpusName, encoding: str) -> list[Sentence]:
    """Files, folders and data sets are read as `tag` reads them. A corpus of the catalog gives its training text."""
    if name.source in CATALOG:
        return keep_types(open_corpus(name).split("train", WHOLE), ())
    if name.source in TEXTS:
        texts = [group[name.lang][1] for group in _groups(name.source, TEXTS[name.source], [name.lang])]
    elif Path(name.source).exists() or may_be_on_the_hub(name.source):
        inputs = Inputs([name.source if Path(name.source).exists() else str(name)], encoding)
        texts = [[item.text for item in inputs]]
        inputs.notes.log(name.source)
    else:
        raise UserError(f"{name.source} is neither a file nor one of {', '.join(TEXTS)}. Check the path.")
    return [
        Sentence([line[start:end] for start, end in offsets], [], lang=name.lang or UNKNOWN_LANGUAGE)
        for lines in texts
        for line in lines
        for offsets in split_sentences(line)
    ]


def parallel_groups(names: Sequence[CorpusLike], target: str, sources: Sequence[str], encoding: str) -> list[Group]:
    """The texts behind the names that `--parallel` takes, in the target and those of the sources that each has."""
    groups: list[Group] = []
    files = {}
    for name in map(CorpusName.parse, names):
        if str(name).startswith(_OPUS):
            groups += [opus_group(str(name).removeprefix(_OPUS), target, source) for source in sources]
        elif not _is_one_side(name):
            groups += _groups(str(name), _open(name, encoding), [target, *sources])
        elif name.lang in files:
            raise UserError(f"--parallel has two files in {name.lang}. Name separate bitexts by their prefixes.")
        else:
            files[name.lang] = Path(name.source)
    if files and target not in files:
        raise UserError(f"--parallel has no file in the target language. Add FILE:{target}.")
    return groups + ([of_files(files, encoding)] if files else [])


def names_with_language(names: Sequence[CorpusLike], lang: str, encoding: str = "utf-8") -> list[CorpusLike]:
    """Those of the names for `parallel_groups` that may have this language. All `FILE:LANG` are one text."""
    parsed = list(map(CorpusName.parse, names))
    languages_of_files = [name.lang for name in parsed if _is_one_side(name)]

    def has_it(name: CorpusName) -> bool:
        if str(name).startswith(_OPUS):
            return True
        return (
            lang in languages_of_files
            if _is_one_side(name)
            else bool(find_language(lang, _open(name, encoding).languages))
        )

    return [given for given, name in zip(names, parsed, strict=True) if has_it(name)]


def _groups(name: str, entry: TextEntry, languages: Sequence[str]) -> list[Group]:
    """Under the codes that were asked for: `en-AU` may be served by `en`."""
    own = {lang: found for lang in languages if (found := find_language(lang, entry.languages))}
    if languages[0] not in own:
        raise UserError(f"{name} has no {languages[0]}. Its languages are {', '.join(sorted(entry.languages))}.")
    groups = entry.groups(list(dict.fromkeys(own.values())))
    asked = {code: lang for lang, code in reversed(own.items())}
    return [{asked[code]: text for code, text in group.items()} for group in groups]


def _pair_in(name: CorpusName) -> tuple[str, str] | None:
    """`en-ha` is two languages, but `pt-BR` is one."""
    pair, parts = language_pair(name.config), name.config.split("-")
    is_region = len(parts) == 2 and parts[0].islower() and parts[1].isupper()
    return pair if pair and pair[0] != pair[1] and all(map(is_language, pair)) and not is_region else None


def _is_one_side(name: CorpusName) -> bool:
    """`FILE:LANG`."""
    is_file = not str(name).startswith(_OPUS) and not may_be_on_the_hub(name.source)
    return bool(name.lang) and _pair_in(name) is None and is_file


def _open(name: CorpusName, encoding: str) -> TextEntry:
    if name.rows is not None:
        splits = [name.rows] if isinstance(name.rows, Dataset) else list(name.rows.values())
        return _entry(bitext_of_datasets(name.source, splits))
    if name.source in TEXTS:
        return TEXTS[name.source]
    if name.source == "starter":
        return TextEntry(CATALOG[name.source].languages, CATALOG[name.source].licence, _starter)
    path = Path(name.source)
    beside = {file.suffix[1:]: file for file in sorted(path.parent.glob("*.*")) if file.stem == path.name}
    if len(beside) > path.is_file():
        return TextEntry(tuple(beside), "unknown", partial(_prefixed, beside, encoding))
    if path.is_file():
        return _entry(open_bitext(path, _pair_in(name), encoding))
    if may_be_on_the_hub(name.source):
        return _entry(bitext_of_datasets(name.source, list(hub_dataset(name.source, name.config).values())))
    raise UserError(
        f"there is no {name.source}. Give --parallel a table or a TMX file, FILE:LANG for each language, a prefix "
        f"of such files, a data set on the Hub, opus:NAME, or one of {', '.join(TEXTS)}."
    )


def _entry(bitext: Bitext) -> TextEntry:
    return TextEntry(tuple(bitext.languages), "unknown", lambda languages: [of_bitext(bitext, languages)])


def _prefixed(files: Mapping[str, Path], encoding: str, languages: Sequence[str]) -> list[Group]:
    return [of_files({lang: files[lang] for lang in languages}, encoding)]


def _starter(languages: Sequence[str]) -> list[Group]:
    rows = {lang: read_unlabelled(CorpusName("starter", lang), "utf-8") for lang in languages}
    return [{lang: ("starter", [row.text or "" for row in rows[lang]]) for lang in languages}]
