"""Where a language's word vectors lie: in a published collection, or in the user's files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub.constants import ENDPOINT

from xlmr_transfer.corpora.download import fetch
from xlmr_transfer.errors import UserError
from xlmr_transfer.lexical.lexicon import PANSLAVONIC

FASTTEXT = "https://dl.fbaipublicfiles.com/fasttext"
_LANG = "{lang}"


@dataclass(frozen=True)
class VectorFiles:
    path: Callable[[str], Path]  # of a language's file, which it downloads if need be
    aligned: bool  # all languages are in one space already
    licence: str = "unknown"
    lacks: tuple[str, ...] = ()


def _fasttext(folder: str, name: str) -> Path:
    return fetch(f"{FASTTEXT}/{folder}/{name}", f"fasttext/{folder}", name)


def _fasttext_on_hub(lang: str) -> Path:
    repository = f"facebook/fasttext-{lang}-vectors"
    return fetch(f"{ENDPOINT}/{repository}/resolve/main/model.bin", repository, "model.bin")


PUBLISHED = {
    "fasttext-aligned": VectorFiles(
        lambda lang: _fasttext("vectors-aligned", f"wiki.{lang}.align.vec"), True, "cc-by-sa-3.0", lacks=("be",)
    ),
    "fasttext-crawl": VectorFiles(
        lambda lang: _fasttext("vectors-crawl", f"cc.{lang}.300.vec.gz"), False, "cc-by-sa-3.0"
    ),
    "fasttext-hub": VectorFiles(_fasttext_on_hub, False, "cc-by-sa-3.0"),
    "panslav": VectorFiles(
        lambda lang: PANSLAVONIC.file(f"embeddings/{lang}-300-panslav.vec.xz"), True, "gpl-3.0", lacks=("bg",)
    ),
}


def vector_files(name: str, *, aligned: bool) -> VectorFiles | None:
    """A published collection, or a path with `{lang}` in it. `aligned` says whether the latter are."""

    def path(lang: str) -> Path:
        if not (found := Path(name.replace(_LANG, lang))).is_file():
            raise UserError(f"there is no {found}. --vectors needs a file for each language of the run.")
        return found

    if Path(name).is_file():
        raise UserError(f"--vectors needs a file for each language. Write {_LANG} for the language's code in {name}.")
    return VectorFiles(path, aligned) if _LANG in name else PUBLISHED.get(name)
