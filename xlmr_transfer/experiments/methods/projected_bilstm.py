"""The projection paper's tagger: a bi-LSTM trained on projected labels."""

from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.projection import projected_corpora
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm
from xlmr_transfer.experiments.methods.shared.projected_corpus import as_trained_on


def plan(bench: Bench[ProjectionData], arm: str) -> Plan:
    config, (corpus,) = bench.data.config, bench.once(projected_corpora)
    sentences, parallel = as_trained_on(corpus.sentences, config), corpus.projector.learnable.columns
    return bilstm(bench.stages, config, arm, sentences, corpus.types, parallel=parallel)
