"""A bi-LSTM that learns only the sources, and reads the target through vectors that all their words share."""

from dataclasses import replace

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.projection import projectors
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm


def plan(bench: Bench[ProjectionData], arm: str) -> Plan:
    config, (projector,) = replace(bench.data.config, bilstm_vectors="inverted-index"), bench.once(projectors)
    sentences = [row for part in bench.data.sources_in(projector.parallel.sources, arm) for row in part.sentences]
    return bilstm(bench.stages, config, arm, sentences, projector.taggers.types, parallel=projector.learnable.columns)
