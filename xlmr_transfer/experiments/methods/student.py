"""A small encoder that learns a teacher's probabilities, as an int8 export."""

from dataclasses import replace

from xlmr_transfer.corpora.rows import count_entities, count_words
from xlmr_transfer.devices import device
from xlmr_transfer.encoding.packing import PACKABLE
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Finished, Plan, Shallow, Trained
from xlmr_transfer.experiments.chain.stages import Stages, stage_key
from xlmr_transfer.experiments.chain.teaching import labelled_by
from xlmr_transfer.experiments.data.distillation import DistilData
from xlmr_transfer.experiments.settings.distillation import DistilConfig
from xlmr_transfer.hub.model_files import read_config
from xlmr_transfer.taggers.export import write_export
from xlmr_transfer.taggers.onnx import EXPORT_KEY

_WORDS_WORTH_AN_EXPORT, _WIDEST_EXPORT = 100_000, 1024


def teacher_and_student(data: DistilData, stages: Stages) -> tuple[Finished, Finished]:
    config, teacher = data.config, Finished(stages, data.config, data.config.model)
    labeller = _exported(teacher, config) if _is_quicker_in_int8(teacher, data) else teacher
    lessons = labelled_by(labeller, data.learnt_types, data.text, "the teacher's labels")
    if not count_entities(lessons):
        raise UserError(f"{config.model} finds no entity in the --unlabelled text. Give it text that has names.")
    start = Shallow(stages, config, data.learnt_types, data.text)
    return teacher, _exported(Trained(start, "student", lessons, config.training(config.epochs)), config)


def _is_quicker_in_int8(teacher: Finished, data: DistilData) -> bool:
    """On a CPU it is quicker than bfloat16 too, but the export takes most of a minute."""
    model = read_config(teacher.name)
    is_slow = data.config.precision == "auto" and device().type == "cpu"
    exports = model["model_type"] in PACKABLE and EXPORT_KEY not in model and model["hidden_size"] <= _WIDEST_EXPORT
    return is_slow and exports and count_words(data.text) >= _WORDS_WORTH_AN_EXPORT


def _exported(model: Plan, config: DistilConfig) -> Finished:
    stages, key = model.stages, stage_key("export", model.key)
    if not stages.has(key):
        network = model.build()  # by all processes, while only the main one writes
        stages.write(key, lambda folder: write_export(network, folder, "int8"))
    return Finished(stages, replace(config, map_types=[]), str(stages.path(key)))  # its types are renamed already
