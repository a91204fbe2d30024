"""The taggers of a projection run's source languages. Applied to the target as they are, they are its control."""

from collections.abc import Sequence
from typing import Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Finished, Plan, Pretrained, Trained
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.source_taggers import SourceTaggers
from xlmr_transfer.text.spans import types_in


def source_taggers(bench: Bench[ProjectionData]) -> SourceTaggers:
    data, config = bench.data, bench.data.config
    models: dict[str, Plan] = {}
    if data.sources:
        types, sentences = data.types(data.sources), [row for part in data.sources for row in part.sentences]
        joint = Trained(
            Pretrained(bench.stages, config, types), "sources", sentences, config.training(config.source_epochs)
        )
        models = {part.lang: joint for part in data.sources}
    else:
        known = {type_ for model in bench.once(_named_taggers).values() for type_ in types_in(model.labels)}
        types = sorted(config.types or known)
    finished = finished_taggers(bench, types)
    return SourceTaggers(models | finished, next(iter((models or finished).values())), types, data.measuring)


def _named_taggers(bench: Bench[Any]) -> dict[str, Finished]:
    return {lang: Finished(bench.stages, bench.data.config, name) for lang, name in bench.data.taggers.items()}


def finished_taggers(bench: Bench[Any], types: Sequence[str]) -> dict[str, Plan]:
    """Those of --taggers, by language. Each must find some of `types`."""
    models = bench.once(_named_taggers)
    for model in models.values():
        if not set(types_in(model.labels)) & set(types):
            raise UserError(f"{model.name} finds none of the types {', '.join(types)}. See --map-types.")
    return {**models}


def plan(bench: Bench[ProjectionData], arm: str) -> Plan:
    return bench.once(source_taggers).zero_shot
