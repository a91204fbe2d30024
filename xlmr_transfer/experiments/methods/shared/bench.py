"""What every method of a run is handed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.data.protocol import RunData

Data = TypeVar("Data", bound=RunData, covariant=True)
Made = TypeVar("Made")


@dataclass(frozen=True)
class Bench(Generic[Data]):
    data: Data
    stages: Stages
    made: dict[Any, Any] = field(default_factory=dict)

    def once(self, make: Callable[[Any], Made]) -> Made:
        """`make(bench)`, shared by all the methods that ask for it."""
        if make not in self.made:
            self.made[make] = make(self)
        return self.made[make]

    @cached_property
    def _folds(self) -> list[Self]:
        return [type(self)(data, self.stages) for data in self.data.folds()]

    def with_folds(self, make: Callable[[Any], Plan]) -> Plan:
        """`make(bench)`, with a plan made in the same way for each fold of cross-validation."""
        plan = make(self)
        plan.folds = list(map(make, self._folds))
        return plan
