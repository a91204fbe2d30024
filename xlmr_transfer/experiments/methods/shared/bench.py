"""What every method of a run is handed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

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
