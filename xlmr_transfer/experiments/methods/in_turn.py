"""The embedding paper's chain: the donors, then one recipient after another. With no surgery, it is the control."""

from collections.abc import Callable

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import balanced
from xlmr_transfer.experiments.chain.plans import Plan, Pretrained, Trained
from xlmr_transfer.experiments.data.transfer import Language, TransferData
from xlmr_transfer.experiments.methods.shared.bench import Bench

# Three epochs over a small corpus are too few updates for a new head to settle.
_LEAST_WORDS_READ, _MOST_EPOCHS = 72_000, 20

Surgery = Callable[[Plan, Language], Plan]


def donors_alone(bench: Bench[TransferData]) -> Plan:
    config, labelled = bench.data.config, balanced([donor.labelled for donor in bench.data.donors])
    epochs = config.donor_epochs or min(max(3, _LEAST_WORDS_READ // count_words(labelled)), _MOST_EPOCHS)
    return Trained(
        Pretrained(bench.stages, config, bench.data.learnt_types), "donor", labelled, config.training(epochs)
    )


def taught(data: TransferData, model: Plan, arm: str, recipient: Language) -> Plan:
    if recipient not in data.taught:
        return model
    settings = data.config.training(data.config.recipient_epochs, data.config.recipient_rate_share)
    return Trained(model, f"{arm}: {recipient.code}", recipient.labelled, settings)


def plan(bench: Bench[TransferData], arm: str, surgery: Surgery = lambda model, _: model) -> Plan:
    model = bench.once(donors_alone)
    for recipient in bench.data.recipients:
        model = taught(bench.data, surgery(model, recipient), arm, recipient)
    return model
