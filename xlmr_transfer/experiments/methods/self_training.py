"""Self-training: the best model so far labels the recipients' plain text, and then learns its own answers."""

from xlmr_transfer.corpora.sampling import balanced
from xlmr_transfer.corpora.swapping import with_names_swapped
from xlmr_transfer.experiments.chain.plans import Plan, Trained
from xlmr_transfer.experiments.chain.teaching import labelled_by
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import joint, projection
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types
from xlmr_transfer.scoring.results import Step

_SURE = 0.7  # the least probability of any word's type, in a sentence that is learnt
_ROUNDS = 2


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    data, judged = bench.data, {part.lang for part in bench.data.development}
    teacher = projection.plan(bench, "projection") if data.parallel else joint.plan(bench, "joint")
    groups = []
    for language in data.with_text:
        guessed = labelled_by(teacher, data.learnt_types, language.unlabelled, f"labelling {language.code}")
        # Where it found no entity it has often missed one, and its own answers as they stand would teach it little.
        sure = [row for row in guessed if row.spans and row.ballot_rows(data.learnt_types).max(axis=1).min() >= _SURE]
        groups.append([*with_names_swapped(sure * _ROUNDS, data.config.seed)])
        if language.code not in judged:
            data.unjudged |= {Step.RAW}
    if not any(groups):
        return teacher
    labels = [with_old_types(bench, language) for language in data.taught]
    return Trained(teacher, arm, balanced(groups + labels), data.config.training(1))
