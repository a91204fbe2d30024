"""Going on from a tagger without unlearning the types that the new labels leave out."""

from dataclasses import replace

from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence, types_of
from xlmr_transfer.experiments.chain.plans import Pretrained
from xlmr_transfer.experiments.comparison.arm_scores import predict
from xlmr_transfer.experiments.data.transfer import Language, TransferData
from xlmr_transfer.experiments.methods.shared.bench import Bench


def with_old_types(bench: Bench[TransferData], language: Language) -> list[Sentence]:
    """Its labels. The parent fills in each of its types that a corpus never has, lest it be learnt as O."""
    data, rows = bench.data, language.labelled
    if not data.parent:
        return rows
    absent: dict[int, set[str]] = {}  # by the sentence's identity
    for part in data.training_parts:
        absent |= dict.fromkeys(map(id, part.sentences), set(data.parent.types) - set(types_of(part.sentences)))
    if not any(absent[id(row)] for row in rows):
        return rows
    parent = Pretrained(bench.stages, data.config, data.learnt_types)
    filled = []
    for row, found in zip(rows, predict(parent, [Part("labels", language.code, rows)], "old types")[0], strict=True):
        free = [new for new in found if all(new.end <= span.start or span.end <= new.start for span in row.spans)]
        added = [span for span in free if span.type in absent[id(row)]]
        filled.append(replace(row, spans=sorted(row.spans + added), ballots=None) if added else row)
    return filled
