"""Every method, once. Help texts, errors, cards and reports read this table, which loads no torch."""

import re
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings.bilstm import BiLstmBaselineConfig
from xlmr_transfer.experiments.settings.projection import ProjectionConfig
from xlmr_transfer.experiments.settings.run import CONTROL, DONORS, ParallelConfig, RunConfig
from xlmr_transfer.experiments.settings.transfer import SurgeryStudyConfig, TransferConfig
from xlmr_transfer.scoring.results import Step


@dataclass(frozen=True)
class Method:
    name: str
    run: type[RunConfig]  # the kind of run that has it
    file: str  # in this folder. Its `plan(bench, arm)` builds the method's chain of stages
    sentence: str  # for --help, cards and reports
    step: Step | None = None  # what it adds, as a rung of the report's ladder
    needs: str = ""  # the setting without whose data `train` leaves the method out
    reads: tuple[str, ...] = ()  # settings with data that only some methods use
    spelling: str = ""  # a pattern of its other names

    def plan(self, bench: Any, arm: str) -> Any:
        return bench.with_folds(partial(import_module(f"{__package__}.{self.file}").plan, arm=arm))


_DONORS_THEN = "The encoder is fine-tuned on the donors; then, for each recipient in turn,"
_THEN_LABELS = "and training goes on if it has labels."
_SURGERY = ("unlabelled", "lexicons")

# fmt: off
METHODS = (
    Method(CONTROL, TransferConfig, "in_turn",
           "The encoder is fine-tuned on all the donors at once, then in turn on each recipient that has labels.",
           Step.LABELS),
    Method(DONORS, TransferConfig, "donors",
           "The model before any recipient's labels. It shows what they add, and is never handed over.", Step.DONORS,
           needs="recipients"),
    Method("joint", TransferConfig, "joint",
           "The encoder is fine-tuned on the donors, then on all the recipients that have labels at once, balanced by "
           "language and mixed with some of the donors' sentences.", Step.LABELS, needs="recipients"),
    Method("projection", ParallelConfig, "projection",
           "The encoder is fine-tuned on all the labels, then on those that it projects through parallel text.",
           Step.PARALLEL, needs="parallel", reads=("parallel",), spelling="xlmr"),
    Method("self-training", TransferConfig, "self_training",
           "The model that has learnt all the labels, and any projected ones, tags the recipients' unlabelled text and "
           "is then trained on the sentences that it is sure of, with their names swapped.",
           Step.RAW, needs="unlabelled", reads=("unlabelled",)),
    Method("baseline", SurgeryStudyConfig, "baseline",
           "The donors' model is fine-tuned on each recipient apart, which gives one model for each."),
    Method("guarded", TransferConfig, "guarded",
           "The control's embeddings of each recipient's pieces move part of the way to those of near donor pieces of "
           "the same case and word position. Development data chooses how far, and may choose not at all.",
           Step.SURGERY, reads=_SURGERY),
    Method("cognates", TransferConfig, "cognates",
           f"{_DONORS_THEN} the embeddings of its one-piece words become those of their donor cognates (M1), "
           f"{_THEN_LABELS}", Step.SURGERY, reads=_SURGERY),
    Method("wechsel", TransferConfig, "wechsel",
           f"{_DONORS_THEN} iterative WECHSEL (M2) sets the embeddings of its pieces to weighted sums of those of "
           f"their nearest donor pieces, {_THEN_LABELS}", Step.SURGERY, reads=_SURGERY, spelling=r"wechsel-k[1-9]\d*"),
    Method("random", TransferConfig, "random_neighbours",
           f"{_DONORS_THEN} the embeddings of its pieces become weighted sums of those of random donor pieces, "
           f"{_THEN_LABELS} This is a second control.", reads=_SURGERY),
    Method(CONTROL, ProjectionConfig, "zero_shot",
           "Zero-shot transfer: the tagger of the source languages, applied to the target as it is.", Step.DONORS),
    Method("bilstm", ProjectionConfig, "projected_bilstm",
           "A bi-LSTM is trained on labels projected through parallel text.", reads=("parallel",)),
    Method("translation", ProjectionConfig, "translation",
           "A bi-LSTM is trained on labelled source sentences, translated word by word through lexicons.",
           reads=("lexicons",)),
    Method("inverted-index", ProjectionConfig, "inverted_index",
           "A bi-LSTM is trained on the source languages, with vectors from the parallel sentences that each word "
           "occurs in, so that it also reads the target.", reads=("parallel",)),
    Method(CONTROL, BiLstmBaselineConfig, "gold_encoder", "A pretrained encoder is fine-tuned on the labels."),
    Method("bilstm", BiLstmBaselineConfig, "gold_bilstm",
           "A bi-LSTM over frozen static word vectors is trained on the labels."),
)
# fmt: on


def offered(config: RunConfig) -> list[Method]:
    """What `--methods` may name in this kind of run."""
    return [method for method in METHODS if isinstance(config, method.run) and method.name not in (CONTROL, DONORS)]


def methods_of(config: Any) -> dict[str, Method]:
    """The method of each arm of a run, the control first. An arm keeps the name that the user gave it."""
    arms = {row.name: row for row in METHODS if row.name in (CONTROL, DONORS) and isinstance(config, row.run)}
    for arm in getattr(config, "methods", [method.name for method in offered(config)]):
        named = [
            row
            for row in METHODS
            if arm not in (CONTROL, DONORS) and re.fullmatch(f"{row.name}|{row.spelling or row.name}", arm)
        ]
        if not (here := [row for row in named if isinstance(config, row.run)]):
            elsewhere = f" here; `{named[0].run.program}` has it" if named else ""
            names = ", ".join(method.name for method in offered(config))
            raise UserError(f"there is no method {arm}{elsewhere}. Give --methods some of {names}.")
        arms[arm] = here[0]
    return arms
