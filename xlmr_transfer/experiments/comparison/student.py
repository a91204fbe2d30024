"""A student against its teacher, in scores, speed and size, and the folder that it is handed over in."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence, count_words
from xlmr_transfer.evaluation.tables import score_part, score_tables
from xlmr_transfer.experiments.chain.plans import Finished
from xlmr_transfer.experiments.comparison.arm_scores import calibration, environment, predict
from xlmr_transfer.experiments.data.distillation import DistilData
from xlmr_transfer.files import write_json
from xlmr_transfer.hub.ancestry import write_learnt
from xlmr_transfer.hub.model_card import student_card
from xlmr_transfer.hub.model_files import CARD_FILE, megabytes, read_config, save_model
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.scoring.distillation import DISTILLATION_FILE, STUDENT, TEACHER, Distillation
from xlmr_transfer.scoring.results import Table
from xlmr_transfer.taggers.tagger import Tagger
from xlmr_transfer.text.confidence import CALIBRATION_KEY
from xlmr_transfer.text.words import join_words, spaces_before


def hand_over_student(data: DistilData, teacher: Finished, student: Finished, command: str) -> Distillation:
    results, weights = _side_by_side(data, teacher, student), calibration(data, student)

    def save(draft: Path) -> None:
        student.build().save(draft)
        write_json(draft / "config.json", read_config(student.name) | {CALIBRATION_KEY: weights})
        write_learnt(data.parent.learnt, draft)
        results.save(draft / DISTILLATION_FILE)

    if is_main_process():
        card = student_card(results, data.learnt_types, command)
        save_model(save, {CARD_FILE: card.encode()}, Path(data.config.output_dir))
    return results


def _side_by_side(data: DistilData, teacher: Finished, student: Finished) -> Distillation:
    models = {TEACHER: teacher, STUDENT: student}

    def tables(parts: Sequence[Part]) -> dict[str, Table]:
        found = {name: predict(model, parts, name) for name, model in models.items()}
        return score_tables(parts, found, data.learnt_types, data.config.score_as_io)

    return Distillation(
        development=tables(data.development),
        tests=tables(data.tests),
        agreement=_agreement(models, data.unread, data.learnt_types),
        words_per_second={name: _words_per_second(model, data.unread) for name, model in models.items()},
        megabytes={name: megabytes(model.name) for name, model in models.items()},
        data=data.described,
        settings=data.config.as_json(),
        environment=environment(data.config),
        remarks=data.remarks,
    )


def _agreement(models: Mapping[str, Finished], text: list[Sentence], types: Sequence[str]) -> float | None:
    part = Part("held-out text", "", text)
    (taught,), (learnt,) = (predict(model, [part], name) for name, model in models.items())
    as_gold = [replace(row, spans=spans) for row, spans in zip(text, taught, strict=True)]
    scores = score_part(replace(part, sentences=as_gold), learnt, types)[0]
    return scores["f1"] if scores["support"] else None


def _words_per_second(model: Finished, sentences: Sequence[Sentence]) -> float:
    """From raw text, once the model has read its first sentence."""
    tagger = Tagger(model.build())
    texts = [join_words(row.tokens, spaces_before(row.tokens))[0] for row in sentences]
    tagger.tag(texts[0])
    started = time.perf_counter()
    tagger.tag(texts)
    return count_words(sentences) / (time.perf_counter() - started)
