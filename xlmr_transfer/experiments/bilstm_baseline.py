"""The supervised run: the bi-LSTM on gold labels, beside the encoder."""

from typing import TYPE_CHECKING

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.bilstm_settings import BiLstmBaselineConfig
from xlmr_transfer.experiments.command import command_line
from xlmr_transfer.experiments.data import Part, RunData
from xlmr_transfer.experiments.settings import CONTROL
from xlmr_transfer.text.spans import label_names

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run

BILSTM = "bilstm"
DESCRIPTIONS = {
    CONTROL: "A pretrained encoder is fine-tuned on the labels.",
    BILSTM: "A bi-LSTM over frozen static word vectors is trained on the labels.",
}


def bilstm_baseline(config: BiLstmBaselineConfig) -> "Run":
    """Train both, compare them, and write the run folder. The same call resumes."""
    names = expand(config.corpora)
    if not names:
        raise UserError("there is nothing to learn from. Name a labelled corpus with --corpora.")
    data = RunData(config, [names])
    for_control = [part for name in names for part in data.training("control training", name, config.control_words)]
    for_bilstm = [part for name in names for part in data.training("bilstm training", name, config.training_words)]
    types = data.types(for_control + for_bilstm)
    unlabelled = data.unlabelled(config.unlabelled, list(dict.fromkeys(part.lang for part in for_bilstm)))
    text = [sentence.tokens for sentence in _sentences(for_bilstm + unlabelled)]

    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.bilstm import bilstm
    from xlmr_transfer.experiments.models import Pretrained, Trained
    from xlmr_transfer.experiments.run import compare, open_stages

    with open_stages(config) as stages:
        encoder = Pretrained(stages, config.model, label_names(types), config.seed, config.precision)
        arms = {
            CONTROL: Trained(encoder, CONTROL, _sentences(for_control), config.training(config.control_epochs)),
            BILSTM: bilstm(stages, config, BILSTM, _sentences(for_bilstm), types, text=text, seed=config.seed),
        }
        command = command_line("accelerate launch recipes/bilstm_baseline.py", config)
        return compare(config, data, arms, types, descriptions=DESCRIPTIONS, command=command)


def _sentences(parts: list[Part]) -> list[Sentence]:
    return [sentence for part in parts for sentence in part.sentences]
