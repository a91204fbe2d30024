"""Cheap translation: a bi-LSTM trained on source sentences that lexicons put into the target word by word."""

from collections import Counter

import numpy as np

from xlmr_transfer.corpora.parallel import chunks
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import Sentence
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.chain.plans import Plan
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.projection import projectors
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.methods.shared.bilstm_plan import bilstm
from xlmr_transfer.experiments.methods.zero_shot import source_taggers
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.lexical.lexicon import Lexicons, headword, lexicon_licences
from xlmr_transfer.projection.selection import top_sentences
from xlmr_transfer.projection.translation import Translator


def plan(bench: Bench[ProjectionData], arm: str) -> Plan:
    data, config, linked = bench.data, bench.data.config, bench.once(projectors)  # none, with lexicons alone
    lexicons, target = Lexicons(config.lexicons, config.encoding), config.target
    text = [row for projector in linked for chunk in chunks(projector.learnable[target]) for row in chunk]
    frequency = Counter(headword(word) for row in text for word in row)
    sentences: list[Sentence] = []
    for part in data.sources_in(data.languages if config.lexicons else data.parallel[0].sources, arm):
        lexicon = lexicons.find(part.lang, target) if config.lexicons else linked[0].lexicon(part.lang)
        if lexicon is None:
            raise UserError(
                f"no lexicon leads from {part.lang} to {target}. Give --lexicons one, or two that meet in a pivot."
            )
        sentences += map(Translator(lexicon, target, frequency).translate, part.sentences)
    covered = np.array([row.coverage for row in sentences])
    has_entities = np.array([bool(row.spans) for row in sentences]) if config.keep_proportion else None
    kept = top_sentences(covered, covered > 0, has_entities, config.keep_sentences)
    data.remark(f"Translated {len(kept):,} sentences; the lexicons cover {covered[kept].mean():.0%} of their words.")
    sentences = [sentences[index] for index in kept]
    data.use("translated", [Part("lexicons", target, sentences, strictest(lexicon_licences(config.lexicons)))])
    text += [row.tokens for row in sentences]
    return bilstm(bench.stages, config, arm, sentences, bench.once(source_taggers).types, text=text)
