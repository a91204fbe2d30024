"""The embedding paper's chain: the donors, then one recipient after another. With no surgery, it is the control."""

from collections.abc import Callable

from xlmr_transfer.experiments.chain.plans import Plan, Trained
from xlmr_transfer.experiments.data.transfer import Language, TransferData
from xlmr_transfer.experiments.methods.donors import donors_alone
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types

GENTLE_RATE_SHARE = 0.4  # for a single pass, it is better on development data than the donors' own rate

Surgery = Callable[[Plan, Language], Plan]


def taught(bench: Bench[TransferData], model: Plan, arm: str, recipient: Language) -> Plan:
    config = bench.data.config
    if recipient not in bench.data.taught:
        return model
    settings = config.training(config.recipient_epochs or 1, config.recipient_rate_share or GENTLE_RATE_SHARE)
    return Trained(model, f"{arm}: {recipient.code}", with_old_types(bench, recipient), settings)


def plan(bench: Bench[TransferData], arm: str, surgery: Surgery = lambda model, _: model) -> Plan:
    model = bench.once(donors_alone)
    for recipient in bench.data.recipients:
        model = taught(bench, surgery(model, recipient), arm, recipient)
    return model
