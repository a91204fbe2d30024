"""The data of a projection run: labelled sources, finished taggers and parallel text."""

from collections.abc import Sequence
from dataclasses import replace

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.corpora.parts import Part
from xlmr_transfer.corpora.rows import UNKNOWN_LANGUAGE, count_words
from xlmr_transfer.corpora.sampling import fingerprints
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.data.parallel_text import Parallel, open_parallel
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.settings.projection import ProjectionConfig

# A tenth of each source, up to this, is held out to measure its tagger.
_MEASURING_WORDS = 2000


def by_language(names: Sequence[str], flag: str) -> dict[str, str]:
    parsed = expand(names)
    if bare := next((name for name in parsed if not name.lang), None):
        raise UserError(f"{flag} {bare.source} needs its language after a colon, as in {bare.source}:en.")
    return {name.lang: name.source for name in parsed}


class ProjectionData(RunData):
    config: ProjectionConfig

    def __init__(self, config: ProjectionConfig) -> None:
        super().__init__(config, [])
        self.taggers = by_language(config.taggers, "--taggers")
        self.measuring: list[Part] = []
        self.parallel: list[Parallel] = []
        whole = []
        for part in (part for name in expand(config.sources) for part in self.trainable(name, self.held_out)):
            if part.lang == UNKNOWN_LANGUAGE:
                raise UserError(f"--sources {part.corpus} needs its language after a colon, as in {part.corpus}:en.")
            held = part.sampled(min(_MEASURING_WORDS, count_words(part.sentences) // 10 + 1), seed=0)
            self.measuring.append(held)
            rest = part.excluding(fingerprints(held.sentences), quietly=True)
            whole.append(replace(rest, overlapping=part.overlapping))
        self.sources = self.use("source", [part.sampled(config.source_words, config.seed) for part in whole])
        self.languages = list(dict.fromkeys([*(part.lang for part in self.sources), *self.taggers]))
        if not self.languages:
            raise UserError("there are no labels to project. Give --sources corpora or finished --taggers.")

    def settle_development(self) -> None:
        """Held-out source sentences stand in for missing development data."""
        if not self.development:
            self.development = self.use("development", self.measuring)
        self.require_development()
        languages = dict.fromkeys(part.lang for part in self.development)
        target = self.config.target
        if target in self.languages:
            self.remark(f"The sources include {target}, so the control is not zero-shot.")
        elif target not in languages:
            self.remark(f"No {target} labels took part: the choice was made on {', '.join(languages)}.")

    def add_parallel(self, names: Sequence[str], target: str) -> None:
        self.parallel.append(open_parallel(self, self.config, names, target, self.languages))

    def choose_encoder(self) -> None:
        """Once the parallel text is there. Finished taggers alone need one only to train it."""
        if self.sources or {"xlmr", "projection"} & {*self.config.methods}:
            texts = {text.target: text.some_target_text for text in self.parallel}
            self.settle_encoder(texts or {self.config.target: []})

    def sources_in(self, languages: Sequence[str], method: str) -> list[Part]:
        if not (parts := [part for part in self.sources if part.lang in set(languages) - {self.config.target}]):
            raise UserError(f"{method} needs labelled --sources in a language that its lexicons or text have.")
        return parts
