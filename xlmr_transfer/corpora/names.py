"""How a corpus is named: `SOURCE[:LANG][@SPLIT]`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_NAME = re.compile(r"(?P<source>.+?)(?::(?P<lang>[\w,.-]+))?(?:@(?P<split>\w+))?", re.DOTALL)


class CorpusName(NamedTuple):
    source: str
    lang: str = ""
    split: str = ""

    @classmethod
    def parse(cls, name: str) -> "CorpusName":
        match = _NAME.fullmatch(name)
        if match is None or Path(name).exists():
            return cls(name)
        return cls(**match.groupdict(""))

    def __str__(self) -> str:
        return self.source + (f":{self.lang}" if self.lang else "") + (f"@{self.split}" if self.split else "")


def expand(names: Iterable[str]) -> list[CorpusName]:
    """`slavicner:bg,cs` stands for two corpora."""
    parsed = map(CorpusName.parse, names)
    return [name._replace(lang=lang) for name in parsed for lang in name.lang.split(",")]
