"""The settings of projection: of one run, and of the paper's study."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Self

from xlmr_transfer.experiments.bilstm_settings import BiLstmSettings
from xlmr_transfer.experiments.settings import ParallelSettings, RunConfig
from xlmr_transfer.settings import setting

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run


@dataclass(frozen=True, kw_only=True)
class ProjectionConfig(BiLstmSettings, ParallelSettings, RunConfig):
    """Carry labels from source languages into a target, and compare what learns from them with zero-shot transfer."""

    output_dir: str = setting("runs/projection", "the run folder")
    target: str = setting("", "the language that has no labels")
    sources: list[str] = setting([], "labelled corpora, on which one tagger is trained for all their languages")
    taggers: list[str] = setting([], "finished source taggers, as MODEL:LANG")
    methods: list[str] = setting([], "taggers to train: xlmr, bilstm, translation, inverted-index")
    source_words: int | None = setting(None, "word budget of each source corpus in the source tagger", above=0)
    source_epochs: int = setting(3, "passes over the source corpora", above=0)
    pretokenized: bool = setting(False, "the parallel text's words are already set apart by spaces")
    aligner: Literal["neural", "ibm1", "ibm2"] = setting("neural", "what links the words")
    links: list[str] = setting([], "another tool's links in Pharaoh format, as FILE:SOURCE_LANG")
    source_order: Literal["product", "f1", "similarity", "random"] = setting(
        "product", "ranks sources by their tagger's F1, their WALS similarity to the target, or the product"
    )
    source_count: int = setting(3, "how many of the best sources vote", above=0)
    weights: Literal["both", "link", "tagger", "none"] = setting("both", "of a vote: link probability, confidence")
    repair: bool = setting(True, "join gaps, trim punctuation and keep neighbouring entities apart")
    selection: Literal["coverage", "confidence", "random"] = setting("coverage", "ranks the sentences")
    keep_sentences: int = setting(70_000, "how many of the best sentences are kept", above=0)
    keep_proportion: bool = setting(True, "sentences with entities keep their share of those kept")
    ballots: bool = setting(True, "train on the normalised ballots, and not on hard labels")
    projected_words: int | None = setting(None, "word budget of XLM-R's pass over the projected text", above=0)
    lexicons: list[str] = setting([], "FILE:A-B or muse:A-B, used both ways; by default, taken from the word links")

    def run(self) -> "Run":
        from xlmr_transfer.experiments.projection import train_on_projection

        return train_on_projection(self)

    def quick(self) -> Self:
        """Small budgets, for a CPU."""
        return replace(
            self,
            source_words=10_000,
            source_epochs=2,
            parallel_sentences=4_000,
            projected_words=24_000,
            development_words=4_000,
            test_words=24_000,
            output_dir=f"{self.output_dir}-quick",
        )

    def demo(self) -> Self:
        """The same run on the starter corpus, into Czech."""
        return replace(
            self,
            target="cs",
            parallel=["starter"],
            sources=["starter:en,pl,ru"],
            lexicons=[],
            development=["starter:be"],
            tests=["starter:cs"],
            source_epochs=2,
            batch_pieces=192,
            bilstm_epochs=30,
            output_dir=f"{self.output_dir}-demo",
        )


@dataclass(frozen=True, kw_only=True)
class ProjectionStudyConfig(ProjectionConfig):
    """Vary one choice at a time, for each target and each parallel text, with the bi-LSTM as the tagger."""

    targets: list[str] = setting([], "the languages to project into; each needs a development corpus")
    orders: list[str] = setting(["product", "f1", "similarity", "random"], "the orders of sources to compare")
    repeats: int = setting(4, "runs behind each mean", above=0)

    def quick(self) -> Self:
        """Small budgets and one repeat, for a CPU."""
        return replace(super().quick(), parallel_sentences=1_000, test_words=8_000, repeats=1)

    def demo(self) -> Self:
        """The same study on the starter corpus. It leaves out WALS, which would be a download."""
        return replace(
            super().demo(),
            targets=["cs"],
            development=["starter:cs"],
            orders=["f1", "random"],
            repeats=1,
            bilstm_epochs=10,
        )
