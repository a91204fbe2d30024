"""How a corpus is named: `SOURCE[:LANG][@SPLIT]`, or in Python by the `datasets` object itself."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from xlmr_transfer.text.languages import LANGUAGE_CODE

_NAME = re.compile(r"(?P<source>.+?)(?::(?P<lang>[\w,.-]+))?(?:@(?P<split>\w+))?", re.DOTALL)

# A name, a path, a `Dataset` or a `DatasetDict`.
CorpusLike = Any


@dataclass(frozen=True)
class CorpusName:
    source: str
    lang: str = ""
    split: str = ""
    rows: Any = field(default=None, repr=False, hash=False)

    @classmethod
    def parse(cls, corpus: CorpusLike) -> "CorpusName":
        if not isinstance(corpus, str | os.PathLike):
            return cls("dataset", rows=corpus)
        name = os.fspath(corpus)
        match = _NAME.fullmatch(name)
        return cls(name) if match is None or os.path.exists(name) else cls(**match.groupdict(""))  # noqa: PTH110

    @property
    def is_language_code(self) -> bool:
        """A file or folder of that name is a corpus, unless it is a run's folder."""
        path = Path(self.source)
        return bool(LANGUAGE_CODE.fullmatch(str(self))) and (not path.exists() or (path / "stages").is_dir())

    def __str__(self) -> str:
        return self.source + (f":{self.lang}" if self.lang else "") + (f"@{self.split}" if self.split else "")


def expand(corpora: Iterable[CorpusLike]) -> list[CorpusName]:
    """`slavicner:bg,cs` stands for two corpora."""
    return [replace(name, lang=lang) for name in map(CorpusName.parse, corpora) for lang in name.lang.split(",")]
