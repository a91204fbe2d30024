"""The settings that runs share."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self

from xlmr_transfer.corpora.names import CorpusName
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.settings import Precision, setting
from xlmr_transfer.training.settings import TrainingSettings

XLM_R, LABSE = "FacebookAI/xlm-roberta-base", "sentence-transformers/LaBSE"
AUTO = "auto"
CONTROL, DONORS = "control", "donors"  # the two arms that no flag has to name


@dataclass(frozen=True, kw_only=True)
class RunConfig(ReadOptions):
    """What every kind of run has: an encoder to train, data to choose and to score on, and a folder.

    Args:
        output_dir: The folder that receives the models, the results and the report.
        overwrite: Replace the models of a finished run that had other settings or data.
        arm: Also write this method's model, to a folder of its name, even if it did not win.
        push_to_hub: Upload the best model, or that of --arm, to this Hub repository.
        private: Make the repository of --push-to-hub private.
        log_with: Log training to these trackers of Accelerate, such as tensorboard or wandb.
        development: The corpora that choose the best method. By default they are validation splits.
        tests: The corpora that are only scored. By default they are test splits.
        types: The entity types to learn. By default they are all those in the training data.
        licence: The licence of your own files, such as cc-by-4.0, for the model's card.
        score_as_io: Score neighbouring entities of one type as one entity, as IO tags would.
        development_words: Use a sample of this many words of each development corpus.
        test_words: Score a sample of this many words of each test corpus, except wikiner-gold.
        model: The pretrained encoder to fine-tune, or a finished tagger to go on from, as a Hub id or a folder.
        learning_rate: The peak learning rate of the encoder. By default it is 5e-5, or 1e-4 while layers are frozen
            and for an encoder narrower than XLM-R.
        head_learning_rate: The peak learning rate of the linear layer that gives the labels.
        batch_pieces: The number of subword pieces in one update, over all processes. It is 384 on a CPU.
        train_embeddings: Train all the weights: the embedding matrix too, and the layers of --frozen-layers.
        frozen_layers: The number of the encoder's lowest layers that stay as they are. By default it is half of them
            in a stage of under 60,000 words, and none in a larger one or for an encoder narrower than XLM-R.
        precision: The number format of the model's products. `auto` is a 16-bit one where the hardware has it.
        seed: The seed of the training samples, the new layer's weights, the batches and dropout.
    """

    program: ClassVar[str]  # the command that starts this kind of run

    output_dir: str = "runs/transfer"
    overwrite: bool = False
    arm: str | None = None
    push_to_hub: str | None = None
    private: bool = False
    log_with: list[str] = setting([])
    development: list[str] = setting([])
    tests: list[str] = setting([])
    licence: str | None = None
    score_as_io: bool = False
    development_words: int | None = setting(None, above=0)
    test_words: int | None = setting(None, above=0)
    model: str = XLM_R
    learning_rate: float | None = setting(None, above=0)
    head_learning_rate: float = setting(5e-4, above=0)
    batch_pieces: int | None = setting(None, above=0)
    train_embeddings: bool = False
    frozen_layers: int | None = setting(None, least=0)
    precision: Precision = "auto"
    seed: int = setting(0, least=0)

    def as_json(self) -> dict[str, Any]:
        """The fields, with paths and `datasets` objects by name."""

        def plain(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return value if isinstance(value, str | int | float | None) else str(CorpusName.parse(value))

        return {item.name: plain(getattr(self, item.name)) for item in fields(self)}

    def _preset(self, name: str, **changes: Any) -> Self:
        """A preset has a run folder of its own."""
        return replace(self, **changes, output_dir=f"{self.output_dir}-{name}")

    def check_arm(self, arms: Collection[str]) -> None:
        if self.arm is not None and self.arm not in arms:
            raise UserError(f"this run has no arm {self.arm}. Give --arm one of {', '.join(arms)}.")

    def training(self, epochs: int, rate_share: float = 1.0) -> TrainingSettings:
        shared = ("learning_rate", "head_learning_rate", "batch_pieces", "train_embeddings", "frozen_layers", "seed")
        return TrainingSettings(epochs, rate_share=rate_share, **{name: getattr(self, name) for name in shared})


@dataclass(frozen=True, kw_only=True)
class ParallelConfig(RunConfig):
    """A run that can project labels: carry them through the word links of parallel text into another language.

    Args:
        model: The pretrained encoder to fine-tune, or a finished tagger to go on from, as a Hub id or a folder. `auto`
            is XLM-R, or LaBSE where that knows the words of the recipients much better.
        taggers: Finished taggers for the source side of the parallel text, each as MODEL:LANG.
        parallel: The parallel text: FILE:LANG for each language, PREFIX for the files PREFIX.LANG, a table or TMX file,
            a Hub data set with a translation column, opus:NAME, or one of ntrex, mafand, wmt-news and bible-nt.
        parallel_sentences: Tag and link only this many parallel sentences, those with the most new names.
        pretokenized: Take the parallel text's words to be what lies between spaces.
        aligner: The method that links the words of a sentence to those of its translation.
        aligner_model: The multilingual encoder of the neural aligner.
        links: Read another tool's word links, in Pharaoh format, from FILE:SOURCE_LANG.
        source_order: Rank the source languages by their tagger's F1, by their WALS similarity to the target, by the
            product of the two, or at random.
        source_count: The number of source languages that vote on each word's label.
        weights: Weigh a vote by its link's probability, by the source tagger's confidence, by both or by neither.
        repair: Mend projected spans: take in prefixes, join gaps, trim punctuation and lower-case openings, and keep
            neighbouring entities apart. Leave out the sentences that lost or gained an entity on the way.
        selection: Rank projected sentences by their share of linked words, by the taggers' confidence, or at random.
        keep_sentences: The number of the best projected sentences that are kept.
        keep_proportion: Let sentences with entities keep their share of those that are kept.
        ballots: Train on each word's distribution of votes, and not only on the label that won.
        projected_words: Train the encoder on a sample of this many projected words of each language.
    """

    model: str = AUTO
    taggers: list[str] = setting([])
    parallel: list[str] = setting([])
    parallel_sentences: int | None = setting(None, above=0)
    pretokenized: bool = False
    aligner: Literal["neural", "ibm1", "ibm2"] = "neural"
    aligner_model: str = LABSE
    links: list[str] = setting([])
    source_order: Literal["product", "f1", "similarity", "random"] = "product"
    source_count: int = setting(3, above=0)
    weights: Literal["both", "link", "tagger", "none"] = "both"
    repair: bool = True
    selection: Literal["coverage", "confidence", "random"] = "coverage"
    keep_sentences: int = setting(70_000, above=0)
    keep_proportion: bool = True
    ballots: bool = True
    projected_words: int | None = setting(None, above=0)
