"""Renaming and dropping entity types."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

import numpy as np

from xlmr_transfer.corpora.notes import Notes
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.text.spans import OUTSIDE, split_tag

PRESETS = {
    # The projection paper's three classes, under the names that published corpora give them.
    "per-loc-org": (
        "per=PER pers=PER person=PER persname=PER pessoa=PER nam_liv_person*=PER "
        "loc=LOC location=LOC gpe=LOC gpe_loc=LOC local=LOC placename=LOC geogname=LOC nam_loc*=LOC "
        "org=ORG organi[sz]ation=ORG organizacao=ORG orgname=ORG gpe_org=ORG nam_org*=ORG *=O"
    )
}


class TypeMap:
    """Rules are `PATTERN=TYPE`, where O drops. The first whose pattern matches, in any case of letters, applies."""

    def __init__(self, rules: Sequence[str]) -> None:
        self._rules = []
        for given in (rule.strip() for item in rules for rule in item.split(",")):
            for rule in PRESETS[given].split() if given in PRESETS else [given]:
                pattern, equals, target = rule.partition("=")
                if not (pattern and equals):
                    raise UserError(f"--map-types {rule} is no rule. Write PERS=PER, MISC=O or {', '.join(PRESETS)}.")
                self._rules.append((pattern.lower(), target or OUTSIDE))
        self.target = cache(self._target)

    def _target(self, type_: str) -> str:
        return next((target for pattern, target in self._rules if fnmatchcase(type_.lower(), pattern)), type_)

    def rename_tag(self, tag: str) -> str:
        type_ = split_tag(tag)[1]
        return OUTSIDE if not type_ or self.target(type_) == OUTSIDE else tag.removesuffix(type_) + self.target(type_)

    def apply(self, sentences: Iterable[Sentence], notes: Notes) -> None:
        changed: Counter[str] = Counter()
        for sentence in sentences if self._rules else ():
            changed.update(span.type for span in sentence.spans if self.target(span.type) != span.type)
            renamed = (span._replace(type=self.target(span.type)) for span in sentence.spans)
            sentence.spans = [span for span in renamed if span.type != OUTSIDE]
            if sentence.ballots:
                merged: dict[str, np.ndarray] = {}
                for type_, shares in sentence.ballots.items():
                    target = type_ if type_ == OUTSIDE else self.target(type_)
                    merged[target] = merged.get(target, 0) + np.array(shares)
                sentence.ballots = {type_: shares.tolist() for type_, shares in merged.items()}
        for type_, count in sorted(changed.items()):
            outcome = "dropped" if self.target(type_) == OUTSIDE else f"renamed {self.target(type_)}"
            notes.add(f"entity of type {type_}, {outcome}", "", count)
