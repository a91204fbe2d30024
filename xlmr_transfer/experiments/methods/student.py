"""A small encoder that learns a teacher's probabilities, as an int8 export."""

from xlmr_transfer.corpora.rows import count_entities
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Finished, Shallow, Trained
from xlmr_transfer.experiments.chain.stages import Stages, stage_key
from xlmr_transfer.experiments.chain.teaching import labelled_by
from xlmr_transfer.experiments.data.distillation import DistilData
from xlmr_transfer.taggers.export import write_export


def teacher_and_student(data: DistilData, stages: Stages) -> tuple[Finished, Finished]:
    config, teacher = data.config, Finished(stages, data.config, data.config.model)
    lessons = labelled_by(teacher, data.learnt_types, data.text, "the teacher's labels")
    if not count_entities(lessons):
        raise UserError(f"{config.model} finds no entity in the --unlabelled text. Give it text that has names.")
    start = Shallow(stages, config, data.learnt_types, data.text)
    trained = Trained(start, "student", lessons, config.training(config.epochs))
    key = stage_key("export", trained.key)
    if not stages.has(key):
        network = trained.build()  # by all processes, while only the main one writes
        stages.write(key, lambda folder: write_export(network, folder, "int8"))
    return teacher, Finished(stages, config, str(stages.path(key)))
