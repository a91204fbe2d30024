"""The donors alone: the model that every other method of a transfer run starts from."""

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import balanced
from xlmr_transfer.experiments.chain.plans import Plan, Pretrained, Trained
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types

# Three epochs over a small corpus are too few updates for a new head to settle.
_LEAST_WORDS_READ, _MOST_EPOCHS = 72_000, 20


def donors_alone(bench: Bench[TransferData]) -> Plan:
    config, start = bench.data.config, Pretrained(bench.stages, bench.data.config, bench.data.learnt_types)
    if not (labelled := balanced([with_old_types(bench, donor) for donor in bench.data.donors])):
        return start
    epochs = config.donor_epochs or min(max(3, _LEAST_WORDS_READ // count_words(labelled)), _MOST_EPOCHS)
    return Trained(start, "donor", labelled, config.training(epochs))


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    return bench.once(donors_alone)
