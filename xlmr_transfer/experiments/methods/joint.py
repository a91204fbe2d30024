"""All the recipients' labels at once, on a schedule that follows their amount."""

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import balanced, sample
from xlmr_transfer.experiments.chain.plans import Anchored, Plan, Trained
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods.donors import donors_alone
from xlmr_transfer.experiments.methods.in_turn import GENTLE_RATE_SHARE
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types

_LEAST_DONOR_WORDS = 4000
_ANCHOR, _ANCHOR_WITH_A_NEW_TYPE = 0.3, 0.4  # further back, and many of the new type are missed
_WORDS_OF_ONE_PASS, _PASSES_AT_FULL_RATE, _MOST_PASSES = 200_000, 12, 30


def passes(words: int) -> int:
    """A hundredth of the words gets ten times the passes: ten for 2,000 words, which is about 100 sentences."""
    return min(max(round((_WORDS_OF_ONE_PASS / words) ** 0.5), 1), _MOST_PASSES)


def rate_share(epochs: int) -> float:
    """A few sentences that come very often are learnt better at a lower rate."""
    return max(min(1, _PASSES_AT_FULL_RATE / epochs), GENTLE_RATE_SHARE) if epochs > 1 else GENTLE_RATE_SHARE


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    config, recipients = bench.data.config, [with_old_types(bench, language) for language in bench.data.taught]
    if not recipients:
        return bench.once(donors_alone)
    labels = balanced(recipients)
    epochs = config.recipient_epochs or passes(count_words(labels))
    # Enough of the donors not to be forgotten, and no more than would drown the recipients. They are read once.
    words = max(_LEAST_DONOR_WORDS, *map(count_words, recipients))
    donors = sample([row for donor in bench.data.donors for row in with_old_types(bench, donor)], words, config.seed)
    share = config.recipient_rate_share or rate_share(epochs)
    trained = Trained(bench.once(donors_alone), arm, donors + labels * epochs, config.training(1, share))
    if donors:
        return trained
    # With none to mix in, only the parent's own weights hold on to what it knew.
    adds_a_type = bench.data.parent is not None and not {*bench.data.learnt_types} <= {*bench.data.parent.types}
    return Anchored(trained, _ANCHOR_WITH_A_NEW_TYPE if adds_a_type else _ANCHOR)
