"""All the recipients' labels at once."""

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import balanced, sample
from xlmr_transfer.experiments.chain.plans import Plan, Trained
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods.in_turn import donors_alone
from xlmr_transfer.experiments.methods.shared.bench import Bench

_LEAST_DONOR_WORDS = 4000


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    config, recipients = bench.data.config, [language.labelled for language in bench.data.taught]
    if not recipients:
        return bench.once(donors_alone)
    # Enough of the donors not to be forgotten, and no more than would drown the recipients.
    words = max(_LEAST_DONOR_WORDS, *map(count_words, recipients))
    donors = sample([row for donor in bench.data.donors for row in donor.labelled], words, config.seed)
    settings = config.training(config.recipient_epochs, config.recipient_rate_share)
    return Trained(bench.once(donors_alone), arm, balanced([donors, *recipients]), settings)
