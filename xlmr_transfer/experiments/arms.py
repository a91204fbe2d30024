"""The arms of a transfer run: one donor model, taken through the recipients in different ways."""

from collections.abc import Callable
from functools import cached_property, partial, reduce

from xlmr_transfer.corpora.rows import count_words
from xlmr_transfer.corpora.sampling import balanced, sample
from xlmr_transfer.experiments.choice import Chosen, Judge
from xlmr_transfer.experiments.methods import parse_method
from xlmr_transfer.experiments.models import Model, PerLanguage, Pretrained, Trained
from xlmr_transfer.experiments.projected import Projected
from xlmr_transfer.experiments.projector import Projector
from xlmr_transfer.experiments.settings import CONTROL, TransferConfig
from xlmr_transfer.experiments.source_taggers import SourceTaggers
from xlmr_transfer.experiments.stages import Stages
from xlmr_transfer.experiments.surgeon import Surgeon
from xlmr_transfer.experiments.transfer_data import Language, TransferData
from xlmr_transfer.surgery.guarded import STRENGTHS
from xlmr_transfer.text.spans import label_names

_LEAST_DONOR_WORDS = 4000
# Three epochs over a small corpus are too few updates for a new head to settle.
_LEAST_WORDS_READ, _MOST_EPOCHS = 72_000, 20

Surgery = Callable[[Model, Language], Model]


class TransferArms:
    def __init__(self, config: TransferConfig, data: TransferData, stages: Stages) -> None:
        self.config, self.data = config, data
        self.judge = Judge(data.development, data.learnt_types, config.score_as_io)
        start = Pretrained(stages, config.model, label_names(data.learnt_types), config.seed, config.precision)
        labelled = balanced([donor.labelled for donor in data.donors])
        epochs = config.donor_epochs or min(max(3, _LEAST_WORDS_READ // count_words(labelled)), _MOST_EPOCHS)
        self.donor = Trained(start, "donor", labelled, config.training(epochs))
        self.control = self._chain(CONTROL, lambda model, _: model)
        self.projected: list[Projected] = []

    def arms(self) -> dict[str, Model]:
        return {CONTROL: self.control} | {method: self._arm(method) for method in self.data.methods}

    @cached_property
    def _joint(self) -> Model:
        config, recipients = self.config, [language.labelled for language in self.data.taught]
        if not recipients:
            return self.control
        # Enough of the donors not to be forgotten, and no more than would drown the recipients.
        words = max(_LEAST_DONOR_WORDS, *map(count_words, recipients))
        donors = sample([row for donor in self.data.donors for row in donor.labelled], words, config.seed)
        settings = config.training(config.recipient_epochs, config.recipient_rate_share)
        return Trained(self.donor, "joint", balanced([donors, *recipients]), settings)

    def _projection(self) -> Model:
        data, teacher = self.data, self._joint
        taggers = SourceTaggers(dict.fromkeys(data.labelled_languages, teacher), teacher, data.learnt_types)
        self.projected = [Projected(Projector(data.projection, text, taggers)) for text in data.parallel]
        for text, projected in zip(data.parallel, self.projected, strict=True):
            data.remark(f"Projection into {text.target}. {' '.join(projected.remarks)}")
        groups = [*(item.sentences for item in self.projected), *(language.labelled for language in data.recipients)]
        return Trained(teacher, "projection", balanced(groups), self.config.training(1))

    @cached_property
    def _surgeon(self) -> Surgeon:
        return Surgeon(self.config, self.data)

    def _arm(self, method: str) -> Model:
        kind, k = parse_method(method)
        if kind == "joint":
            return self._joint
        if kind == "projection":
            return self._projection()
        if kind == "baseline":
            models = {recipient.code: self._taught(self.donor, method, recipient) for recipient in self.data.recipients}
            return PerLanguage(self.donor, models)
        if kind == "guarded":
            return self._guarded()
        if kind == "cognates":
            return self._chain(method, self._surgeon.cognates)
        return self._chain(method, partial(self._surgeon.wechsel, k=k, at_random=kind == "random"))

    def _guarded(self) -> Model:
        """The edits come after all training, so that trying a strength costs no more than scoring it."""
        candidates = {"no edit": self.control}
        for strength in STRENGTHS:
            edit = partial(self._surgeon.guarded, strength=strength)
            candidates[f"strength {strength}"] = reduce(edit, self.data.recipients, self.control)
        return Chosen("guarded surgery", candidates, self.judge)

    def _chain(self, arm: str, surgery: Surgery) -> Model:
        model: Model = self.donor
        for recipient in self.data.recipients:
            model = self._taught(surgery(model, recipient), arm, recipient)
        return model

    def _taught(self, model: Model, arm: str, recipient: Language) -> Model:
        config = self.config
        if not recipient.labelled or not config.recipient_epochs:
            return model
        settings = config.training(config.recipient_epochs, config.recipient_rate_share)
        return Trained(model, f"{arm}: {recipient.code}", recipient.labelled, settings)
