"""How to read a corpus, where its content does not say."""

from dataclasses import dataclass
from typing import Literal

from xlmr_transfer.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Settings):
    """How to read a corpus.

    Args:
        encoding: The encoding of text files that have no byte-order mark: one name for all, such as windows-1250,
            or names for some files, as in old.csv=cp1251,*.tsv=koi8-r.
        token_column: The column of words, by name or by number from 1. By default it is found from the content.
        tag_column: The column of tags, by name or by number from 1. By default it is found from the content.
        scheme: The scheme of the tags. In `bare`, PER opens an entity and I-PER continues it.
        map_types: Rules that rename or drop entity types, such as PERS=PER, 'nam_loc*=LOC' or MISC=O, or the preset
            per-loc-org.
        types: The entity types to keep and score, after `map_types` has renamed them. By default all are kept.
        tag_names: The names of tags that records give as bare numbers, from 0 on, such as O B-PER I-PER.
        offsets: What the offsets of character spans count. With `-lf`, a CRLF counts as one character. By default it
            is found from the spans.
    """

    encoding: str = "utf-8"
    token_column: str | int | None = None
    tag_column: str | int | None = None
    scheme: Literal["auto", "iob1", "iob2", "io", "bioes", "bilou", "bare"] = "auto"
    map_types: list[str] = setting([])
    types: list[str] = setting([])
    tag_names: list[str] = setting([])
    offsets: Literal["auto", "code-points", "utf-16", "graphemes", "code-points-lf", "utf-16-lf", "utf-8"] = "auto"


@dataclass(frozen=True, kw_only=True)
class ScoredOptions(ReadOptions):
    """For a file of predictions, which may hold the gold tags beside them, as in conlleval's `word gold predicted`.

    Args:
        side: Which of the two to read.
        predicted_column: The column of predicted tags, by name or by number from 1.
    """

    side: Literal["gold", "predicted"] = "predicted"
    predicted_column: str | None = None
