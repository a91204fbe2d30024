"""The settings of a run. Every field is also a flag, with its `help`."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.corpora.settings import ReadOptions
from xlmr_transfer.errors import UserError
from xlmr_transfer.settings import Settings, setting
from xlmr_transfer.training.settings import TrainingSettings

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run

CONTROL = "control"
STARTER_LANGUAGES = ("pl", "ru", "cs", "be", "en")


@dataclass(frozen=True, kw_only=True)
class RunConfig(ReadOptions, ABC):
    """What every kind of run has: an encoder to train, data to choose and to score on, and a folder."""

    output_dir: str = setting("runs/transfer", "the run folder")
    overwrite: bool = setting(False, "replace the models of a finished run that had other settings or data")
    arm: str | None = setting(None, "also write this method's model to a folder of its name")
    push_to_hub: str | None = setting(None, "upload the best model, or that of --arm, to this repository")
    private: bool = setting(False, "make that repository private")
    log_with: list[str] = setting([], "Accelerate's trackers to log training to, such as tensorboard or wandb")
    development: list[str] = setting([], "corpora that choose the best method; by default, validation splits")
    tests: list[str] = setting([], "corpora that are only scored; by default, test splits")
    types: list[str] = setting([], "the entity types to learn; by default, all in the training data")
    score_as_io: bool = setting(False, "count neighbouring entities of one type as one, as IO tags do")
    development_words: int | None = setting(None, "word budget of each development corpus", above=0)
    test_words: int | None = setting(None, "word budget of each test corpus but wikiner-gold", above=0)
    model: str = setting("FacebookAI/xlm-roberta-base", "the encoder: a Hub id or a folder")
    learning_rate: float = setting(5e-5, "peak rate of the encoder", above=0)
    head_learning_rate: float = setting(5e-4, "peak rate of the linear head", above=0)
    batch_pieces: int | None = setting(None, "pieces in one update, over all processes; 384 on a CPU", above=0)
    train_embeddings: bool = setting(False, "train the embedding matrix too, as the paper does")
    precision: Literal["auto", "float32", "bfloat16"] = setting("auto", "auto is bfloat16 where it is native")
    seed: int = setting(0, "of the training samples, the head, the batches and dropout", least=0)

    @abstractmethod
    def run(self) -> "Run":
        """Do the run. Each kind imports its code only here, so that reading settings stays quick."""

    def as_json(self) -> dict[str, Any]:
        """The fields, with paths and `datasets` objects by name."""

        def plain(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return value if isinstance(value, str | int | float | None) else str(CorpusName.parse(value))

        return {item.name: plain(getattr(self, item.name)) for item in fields(self)}

    def check_arm(self, arms: Collection[str]) -> None:
        if self.arm is not None and self.arm not in arms:
            raise UserError(f"this run has no arm {self.arm}. Give --arm one of {', '.join(arms)}.")

    def training(self, epochs: int, rate_share: float = 1.0) -> TrainingSettings:
        rates = rate_share * self.learning_rate, rate_share * self.head_learning_rate
        return TrainingSettings(epochs, *rates, self.batch_pieces, self.train_embeddings, self.seed)


@dataclass(frozen=True, kw_only=True)
class ParallelSettings(Settings):
    parallel: list[str] = setting(
        [], "FILE:LANG for each language; PREFIX for PREFIX.LANG; opus:NAME; or ntrex, wmt-news or bible-nt"
    )
    parallel_sentences: int | None = setting(None, "how many parallel sentences to draw, before ranking", above=0)
    aligner_model: str = setting("sentence-transformers/LaBSE", "the neural aligner's encoder")


@dataclass(frozen=True, kw_only=True)
class TransferConfig(ParallelSettings, RunConfig):
    """Train on the donors, then reach the recipients by each method, and as the control one after another."""

    donors: list[str] = setting([], "labelled corpora to learn from first")
    recipients: list[str] = setting([], "in order: corpora, or the bare code of a language with no labels")
    unlabelled: list[str] = setting([], "plain text: FILE:LANG, or ntrex for every language of the run")
    methods: list[str] = setting(
        ["joint", "projection"],
        "what to compare with the control, where the data allows it: also cognates, wechsel, wechsel-k3 for any k, "
        "guarded, random",
    )
    donor_words: int | None = setting(None, "word budget of each donor", above=0)
    recipient_words: int | None = setting(None, "word budget of each recipient", least=0)
    donor_epochs: int | None = setting(None, "passes over the donors: three, or more if they are small", above=0)
    recipient_epochs: int = setting(1, "passes over each recipient", least=0)
    recipient_rate_share: float = setting(0.4, "the recipients' learning rates, as a share of the donors'", above=0)
    vectors: str = setting(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "the static space: a sentence encoder; own; fasttext, trained on the run's text; fasttext-aligned, "
        "fasttext-crawl, fasttext-hub or panslav; or a path to .vec or .bin files with {lang} in it",
    )
    aligned_vectors: bool = setting(False, "your own vector files are in one space already")
    vector_words: int = setting(200_000, "how many of a vector file's most frequent words to read", above=0)
    neighbours: int = setting(5, "WECHSEL's k", above=0)
    temperature: float = setting(0.1, "of WECHSEL's softmax", above=0)
    lexicons: list[str] = setting(
        [], "panslav, muse:A-B or FILE:A-B, used both ways; without one, cognates are induced"
    )
    cognate_count: int = setting(0, "replace only words that occur more often than this (the paper: 2, 5, 8)", least=0)
    cognate_cosine: float | None = setting(None, "and only rows with a higher cosine to the new one (0.7, 0.8, 0.9)")

    def run(self) -> "Run":
        from xlmr_transfer.experiments.transfer import transfer

        return transfer(self)

    def quick(self) -> Self:
        """Small word budgets, for a CPU."""
        return replace(
            self,
            donor_words=24_000,
            recipient_words=4_000,
            parallel_sentences=1_000,
            development_words=4_000,
            test_words=4_000,
            output_dir=f"{self.output_dir}-quick",
        )

    def demo(self) -> Self:
        """The same run on the starter corpus, where Belarusian plays the language with no labels."""
        offered = [name.lang for name in expand(self.donors) if name.lang in STARTER_LANGUAGES]
        donors = offered[:1] or ["pl"]
        labelled = [lang for lang in ("pl", "ru", "cs") if lang not in donors]
        return replace(
            self,
            donors=[str(CorpusName("starter", lang)) for lang in donors],
            recipients=[*(f"starter:{lang}" for lang in labelled), "be"],
            unlabelled=["starter:be"] if self.unlabelled else [],
            parallel=["starter"] if self.parallel else [],
            lexicons=[],
            development=[f"starter:{lang}" for lang in labelled],
            tests=[f"starter:{lang}" for lang in [*labelled, "be"]],
            donor_epochs=8,
            recipient_epochs=2,
            batch_pieces=192,
            output_dir=f"{self.output_dir}-demo",
        )
