"""How a corpus is named: `SOURCE[:LANG][@SPLIT]`, or in Python by the `datasets` object itself."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from xlmr_transfer.text.languages import LANGUAGE_CODE, language_code

_NAME = re.compile(r"(?P<source>.+?)(?::(?P<lang>[\w,.-]+))?(?:@(?P<split>\w+))?", re.DOTALL)

# A name, a path, a `Dataset` or a `DatasetDict`.
CorpusLike = Any


@dataclass(frozen=True)
class CorpusName:
    source: str
    lang: str = ""
    split: str = ""
    rows: Any = field(default=None, repr=False, hash=False)
    config: str = ""  # what follows the colon, as it was written: a Hub data set knows no other spelling

    def __post_init__(self) -> None:
        if language_code(self.config) != language_code(self.lang):
            object.__setattr__(self, "config", self.lang)
        object.__setattr__(self, "lang", language_code(self.lang))

    @classmethod
    def parse(cls, corpus: CorpusLike) -> "CorpusName":
        if not isinstance(corpus, str | os.PathLike):
            return cls("dataset", rows=corpus)
        name = os.fspath(corpus)
        match = _NAME.fullmatch(name)
        if match is None or os.path.exists(name):  # noqa: PTH110
            return cls(name)
        return cls(language_code(name)) if match["source"] == name else cls(**match.groupdict(""))

    @property
    def is_language_code(self) -> bool:
        """A file or folder of that name is a corpus, unless it is a run's folder."""
        path = Path(self.source)
        return bool(LANGUAGE_CODE.fullmatch(str(self))) and (not path.exists() or (path / "stages/.lock").exists())

    def __str__(self) -> str:
        return self.source + (f":{self.config}" if self.config else "") + (f"@{self.split}" if self.split else "")


def expand(corpora: Iterable[CorpusLike]) -> list[CorpusName]:
    """`slavicner:bg,cs` stands for two corpora."""
    return [replace(name, lang=lang) for name in map(CorpusName.parse, corpora) for lang in name.config.split(",")]


def is_saved_dataset(path: Path) -> bool:
    """As `save_to_disk` writes one."""
    return (path / "dataset_dict.json").exists() or (path / "state.json").exists()
