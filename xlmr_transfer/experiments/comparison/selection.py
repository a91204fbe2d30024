"""A step that is taken only if development data says that it helps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlmr_transfer.corpora.parts import Part, sentences_of
from xlmr_transfer.corpora.rows import count_entities
from xlmr_transfer.evaluation.tables import score_tables, selection_score
from xlmr_transfer.experiments.chain.plans import LOG_FILE, Plan
from xlmr_transfer.experiments.chain.stages import stage_key
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.data.development import FEWEST_ENTITIES
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.surgery.edits import Edit
from xlmr_transfer.taggers.network import Network


@dataclass(frozen=True)
class Judge:
    development: Sequence[Part]
    types: Sequence[str]
    as_io: bool

    def verdict(self, title: str, candidates: Mapping[str, Plan]) -> dict[str, object]:
        """The best of those that are not clearly below the first in any language. The first wins a tie."""
        spans = {name: predict(model, self.development, f"{title}, {name}") for name, model in candidates.items()}
        tables = score_tables(self.development, spans, self.types, self.as_io)
        scores = {name: selection_score(tables, name) for name in candidates}
        rows = [row for table in tables.values() for row in table.values()]
        first, *others = candidates
        harmless = [first, *(name for name in others if all(row[name]["difference"]["high"] >= 0 for row in rows))]
        can_tell = count_entities(sentences_of(self.development)) >= FEWEST_ENTITIES
        winner = max(harmless, key=scores.__getitem__) if can_tell else first
        shown = ", ".join(f"{name} {100 * score:.1f}" for name, score in scores.items())
        remark = f"{title.capitalize()}: development data chose {winner} ({shown})."
        return {"title": title, "scores": scores, "winner": winner, "remark": remark}


class Chosen(Plan):
    """The candidate that the judge prefers. The first is the model without the step."""

    def __init__(self, title: str, candidates: Mapping[str, Plan], judge: Judge) -> None:
        models = list(candidates.values())
        identity = [[part.corpus, part.digest] for part in judge.development], judge.types, judge.as_io
        keys = [[name, model.key] for name, model in candidates.items()]
        super().__init__(models[0].stages, stage_key("choice", keys, identity), models)
        self.title, self.candidates, self.judge = title, candidates, judge

    @cached_property
    def winner(self) -> Plan:
        if not self.stages.has(self.key):
            verdict = self.judge.verdict(self.title, self.candidates)
            self.stages.write(self.key, lambda folder: write_json(folder / LOG_FILE, verdict))
        return self.candidates[read_json(self.stages.path(self.key) / LOG_FILE)["winner"]]

    def build(self) -> Network:
        return self.winner.build()

    def untrained(self) -> Network:
        return self.winner.untrained()

    def stored(self) -> list[Plan]:
        return self.winner.stored()

    def reader(self, lang: str) -> Plan:
        return self.winner.reader(lang)

    def fold(self, number: int) -> Plan:
        """Not a choice of that fold's own, which would be made on the very sentences that score it."""
        return self.winner.fold(number)

    def edits(self) -> list[Edit]:
        return self.winner.edits()
