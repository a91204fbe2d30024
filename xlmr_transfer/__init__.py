"""Named-entity recognition for languages with few or no labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xlmr_transfer.corpora.loading import load_corpus
    from xlmr_transfer.errors import UserError
    from xlmr_transfer.experiments.projection import project, train_on_projection
    from xlmr_transfer.experiments.projection_settings import ProjectionConfig, ProjectionStudyConfig
    from xlmr_transfer.experiments.settings import TransferConfig
    from xlmr_transfer.experiments.transfer import transfer
    from xlmr_transfer.taggers.tagger import Tagger

__all__ = [
    "ProjectionConfig",
    "ProjectionStudyConfig",
    "Tagger",
    "TransferConfig",
    "UserError",
    "load_corpus",
    "project",
    "train_on_projection",
    "transfer",
]

# Imported on first use: torch takes seconds to load, and most commands never need it.
_HOMES = {
    "ProjectionConfig": "experiments.projection_settings",
    "ProjectionStudyConfig": "experiments.projection_settings",
    "project": "experiments.projection",
    "train_on_projection": "experiments.projection",
    "Tagger": "taggers.tagger",
    "TransferConfig": "experiments.settings",
    "UserError": "errors",
    "load_corpus": "corpora.loading",
    "transfer": "experiments.transfer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
