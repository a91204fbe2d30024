"""Self-training: the best model so far labels the recipients' plain text, and then learns its own answers."""

from xlmr_transfer.corpora.guesses import mended
from xlmr_transfer.corpora.parts import sentences_of
from xlmr_transfer.corpora.sampling import balanced
from xlmr_transfer.corpora.swapping import with_names_swapped
from xlmr_transfer.experiments.chain.plans import Plan, Trained
from xlmr_transfer.experiments.chain.teaching import labelled_by
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods import joint, projection
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types
from xlmr_transfer.scoring.results import Step


def plan(bench: Bench[TransferData], arm: str) -> Plan:
    data, judged = bench.data, {part.lang for part in bench.data.development}
    teacher = projection.plan(bench, "projection") if data.parallel else joint.plan(bench, "joint")
    groups = []
    for language in data.with_text:
        guessed = labelled_by(teacher, data.learnt_types, language.unlabelled, f"labelling {language.code}")
        sure = list(mended(guessed, data.learnt_types, language.labelled or sentences_of(data.training_parts)))
        groups.append([*with_names_swapped(sure, data.config.seed)])  # as they stand, they would teach it little
        if language.code not in judged:
            data.unjudged |= {Step.RAW}
    if not any(groups):
        return teacher
    labels = [with_old_types(bench, language) for language in data.taught]
    return Trained(teacher, arm, balanced(groups + labels), data.config.training(1))
