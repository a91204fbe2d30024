"""Labels projected through parallel text, and the encoder trained on them: one method for `train` and `project`."""

from functools import cache, partial
from typing import Any

from xlmr_transfer.corpora.sampling import balanced, sample
from xlmr_transfer.experiments.chain.plans import Finished, Plan, Pretrained, Trained
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods import joint
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.old_types import with_old_types
from xlmr_transfer.experiments.methods.shared.projected_corpus import ProjectedCorpus, as_trained_on
from xlmr_transfer.experiments.methods.shared.projector import Projector
from xlmr_transfer.experiments.methods.shared.source_taggers import SourceTaggers
from xlmr_transfer.experiments.methods.zero_shot import finished_taggers, source_taggers
from xlmr_transfer.projection.aligners.choice import make_aligner
from xlmr_transfer.scoring.results import Step


def projectors(bench: Bench[Any]) -> list[Projector]:
    """One for each language that is projected into."""
    data = bench.data
    if isinstance(data, ProjectionData):
        taggers = bench.once(source_taggers)
    else:
        teacher = joint.plan(bench, "joint")
        models = dict.fromkeys(data.labelled_languages, teacher) | finished_taggers(bench, data.learnt_types)
        taggers = SourceTaggers(models, teacher, data.learnt_types)
    return [Projector(data.config, text, taggers, bench.once(_aligner)) for text in data.parallel]


def _aligner(bench: Bench[Any]) -> Any:
    """One for all targets, so that it reads a source side that they share once."""
    config = bench.data.config
    return cache(partial(make_aligner, config.aligner, model=config.aligner_model, precision=config.precision))


def projected_corpora(bench: Bench[Any]) -> list[ProjectedCorpus]:
    corpora = list(map(ProjectedCorpus, bench.once(projectors)))
    bench.once(_aligner).cache_clear()  # training needs its memory
    judged = {part.lang for part in bench.data.development}
    for corpus in corpora:
        bench.data.remark(f"Projection into {(target := corpus.projector.parallel.target)}. {' '.join(corpus.remarks)}")
        if target not in judged and not corpus.warning:
            bench.data.unjudged |= {Step.PARALLEL}
    return corpora


def plan(bench: Bench[Any], arm: str) -> Plan:
    config, taggers = bench.data.config, bench.once(projectors)[0].taggers
    groups = [sample(corpus.sentences, config.projected_words, config.seed) for corpus in bench.once(projected_corpora)]
    taught = [] if isinstance(bench.data, ProjectionData) else bench.data.taught
    sentences = balanced(
        [as_trained_on(rows, config) for rows in groups] + [with_old_types(bench, item) for item in taught]
    )
    if isinstance(taggers.zero_shot, Finished):  # it may know other types, or only its own language
        start = Pretrained(bench.stages, config, taggers.types)
        return Trained(start, arm, sentences, config.training(config.source_epochs))
    return Trained(taggers.zero_shot, arm, sentences, config.training(1))
