"""Renaming and dropping entity types."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache

import numpy as np

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import OUTSIDE, Span, split_tag

PRESETS = {
    # The projection paper's three classes, under the names that published corpora give them.
    "per-loc-org": (
        "per=PER pers=PER person=PER persname=PER pessoa=PER nam_liv_person*=PER "
        "loc=LOC location=LOC gpe=LOC gpe_loc=LOC local=LOC placename=LOC geogname=LOC nam_loc*=LOC "
        "org=ORG organi[sz]ation=ORG organizacao=ORG orgname=ORG gpe_org=ORG nam_org*=ORG *=O"
    )
}


class TypeMap:
    """Rules are `PATTERN=TYPE`, where O drops. The first whose pattern matches, in any case of letters, applies.

    If types are named as `kept`, all others are dropped after the rules.
    """

    def __init__(self, rules: Sequence[str], kept: Collection[str] = ()) -> None:
        self._rules, self._kept = [], kept
        for given in (rule.strip() for item in rules for rule in item.split(",")):
            for rule in PRESETS[given].split() if given in PRESETS else [given]:
                pattern, equals, target = rule.partition("=")
                if not (pattern and equals):
                    raise UserError(f"--map-types {rule} is no rule. Write PERS=PER, MISC=O or {', '.join(PRESETS)}.")
                self._rules.append((pattern.lower(), target or OUTSIDE))
        self.target = cache(self._target)

    @staticmethod
    def of(options: ReadOptions) -> "TypeMap":
        return _shared(tuple(options.map_types), tuple(options.types))

    def _target(self, type_: str) -> str:
        target = next((target for pattern, target in self._rules if fnmatchcase(type_.lower(), pattern)), type_)
        return target if not self._kept or target in self._kept else OUTSIDE

    def rename_tag(self, tag: str) -> str:
        type_ = split_tag(tag)[1]
        return OUTSIDE if not type_ or self.target(type_) == OUTSIDE else tag.removesuffix(type_) + self.target(type_)

    def without_dropped(self, spans: Iterable[Span], notes: Notes) -> list[Span]:
        kept = []
        for span in spans:
            if self.target(span.type) == OUTSIDE:
                notes.add(f"entity of type {span.type}, dropped", "")
            else:
                kept.append(span)
        return kept

    def apply(self, sentences: Iterable[Sentence], notes: Notes) -> None:
        changed: Counter[str] = Counter()
        for sentence in sentences if self._rules or self._kept else ():
            sentence.spans = self.without_dropped(sentence.spans, notes)
            changed.update(span.type for span in sentence.spans if self.target(span.type) != span.type)
            sentence.spans = [span._replace(type=self.target(span.type)) for span in sentence.spans]
            if sentence.ballots:
                merged: dict[str, np.ndarray] = {}
                for type_, shares in sentence.ballots.items():
                    target = type_ if type_ == OUTSIDE else self.target(type_)
                    merged[target] = merged.get(target, 0) + np.array(shares)
                sentence.ballots = {type_: shares.tolist() for type_, shares in merged.items()}
        for type_, count in sorted(changed.items()):
            notes.add(f"entity of type {type_}, renamed {self.target(type_)}", "", count)


_shared = lru_cache(maxsize=16)(TypeMap)  # every document asks for its map
