"""How to read a corpus, where its content does not say."""

from dataclasses import dataclass
from typing import Literal

from xlmr_transfer.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Settings):
    encoding: str = setting("utf-8", "of text files with no byte-order mark, such as windows-1250")
    token_column: str | int | None = setting(None, "its name, or its number from 1; by default, found from the content")
    tag_column: str | int | None = setting(None, "its name, or its number from 1; by default, found from the content")
    scheme: Literal["auto", "iob1", "iob2", "io", "bioes", "bilou", "bare"] = setting(
        "auto", "of the tags; in bare, PER opens an entity and I-PER continues it"
    )
    map_types: list[str] = setting([], "rules such as PERS=PER, 'nam_loc*=LOC' or MISC=O, or the preset per-loc-org")
