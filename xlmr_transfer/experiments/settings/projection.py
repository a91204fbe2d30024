"""The settings of a projection run, and of the projection paper's study."""

from dataclasses import dataclass, replace
from typing import Self

from xlmr_transfer.experiments.settings.bilstm import BiLstmRunConfig
from xlmr_transfer.experiments.settings.run import ParallelConfig
from xlmr_transfer.settings import setting
from xlmr_transfer.text.languages import language_code


@dataclass(frozen=True, kw_only=True)
class ProjectionConfig(BiLstmRunConfig, ParallelConfig):
    """The settings of `project` and `train_on_projection`, which are the flags of `xlmr-transfer project`.

    The fields of `RunConfig`, `ParallelConfig` and `BiLstmRunConfig` are here too; `ProjectionConfig.help()` has all.

    Args:
        target: The code of the language that has no labels.
        sources: The labelled corpora of other languages. One tagger is trained on them all.
        methods: The taggers to train and to compare with zero-shot transfer. They are listed below.
        source_words: Train the source tagger on a sample of this many words of each source corpus.
        source_epochs: The number of passes over the source corpora.
        lexicons: Dictionaries for the translation method, used both ways: FILE:A-B or muse:A-B. By default they are
            taken from the word links.

    Example:
        >>> ProjectionConfig(target="uk", parallel=["ntrex"], taggers=["dslim/bert-base-NER:en"])
    """

    program = "xlmr-transfer project"

    output_dir: str = "runs/projection"
    target: str = setting("", spelling=language_code)
    sources: list[str] = setting([])
    methods: list[str] = setting([])
    source_words: int | None = setting(None, above=0)
    source_epochs: int = setting(3, above=0)
    lexicons: list[str] = setting([])

    def quick(self) -> Self:
        """Use small word budgets, which suit a CPU."""
        budgets = {"source_words": 10_000, "source_epochs": 2, "parallel_sentences": 4_000, "projected_words": 24_000}
        return self._preset("quick", **budgets, development_words=4_000, test_words=24_000)

    def demo(self) -> Self:
        """Run on the bundled starter corpus, into Czech."""
        data = {"parallel": ["starter"], "sources": ["starter:en,pl,ru"], "lexicons": []}
        data |= {"development": ["starter:be"], "tests": ["starter:cs"]}
        return self._preset("demo", **data, target="cs", source_epochs=2, batch_pieces=192, bilstm_epochs=30)


@dataclass(frozen=True, kw_only=True)
class ProjectionStudyConfig(ProjectionConfig):
    """The settings of `recipes/projection_study.py`, which varies one choice at a time with the bi-LSTM as the tagger.

    Args:
        targets: The languages to project into. Each needs a development corpus and a test corpus.
        orders: The values of --source-order to compare.
        repeats: The number of runs behind each mean.

    Example:
        >>> data = {"sources": ["slavicner:pl,ru"], "development": ["slavicner:cs"], "tests": ["bsnlp-2017:cs"]}
        >>> ProjectionStudyConfig(targets=["cs"], parallel=["ntrex"], **data).quick()
    """

    targets: list[str] = setting([], spelling=language_code)
    orders: list[str] = setting(["product", "f1", "similarity", "random"])
    repeats: int = setting(4, above=0)

    def quick(self) -> Self:
        """Use small word budgets and one repeat, which suit a CPU."""
        return replace(super().quick(), parallel_sentences=1_000, test_words=8_000, repeats=1)

    def demo(self) -> Self:
        """Run the study on the bundled starter corpus. It leaves out WALS, which would be a download."""
        config = replace(super().demo(), targets=["cs"], development=["starter:cs"])
        return replace(config, orders=["f1", "random"], repeats=1, bilstm_epochs=10)
