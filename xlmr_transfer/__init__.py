"""Named-entity recognition for languages with few or no labels."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.experiments.settings.projection import ProjectionConfig, ProjectionStudyConfig
from xlmr_transfer.experiments.settings.transfer import SurgeryStudyConfig, TransferConfig

if TYPE_CHECKING:
    from xlmr_transfer.corpora.loading import load_corpus as load_corpus
    from xlmr_transfer.experiments.runs.distillation import distil as distil
    from xlmr_transfer.experiments.runs.projection import project as project
    from xlmr_transfer.experiments.runs.projection import train_on_projection as train_on_projection
    from xlmr_transfer.experiments.runs.transfer import transfer as transfer
    from xlmr_transfer.taggers.tagger import Tagger as Tagger

# Imported on first use: their libraries take seconds to load, and most programs need only some.
_HOMES = {
    "Tagger": "taggers.tagger",
    "distil": "experiments.runs.distillation",
    "load_corpus": "corpora.loading",
    "project": "experiments.runs.projection",
    "train_on_projection": "experiments.runs.projection",
    "transfer": "experiments.runs.transfer",
}
__all__ = ["BiLstmBaselineConfig", "ProjectionConfig", "ProjectionStudyConfig", "SurgeryStudyConfig", "TransferConfig"]
__all__ += [
    "DistilConfig",
    "Tagger",
    "UserError",
    "distil",
    "load_corpus",
    "project",
    "train_on_projection",
    "transfer",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
