"""The settings of a bi-LSTM, for any run that trains one, and of the run that sets it beside the encoder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings import RunConfig
from xlmr_transfer.settings import Settings, flag_of, setting
from xlmr_transfer.training.settings import TrainingSettings

if TYPE_CHECKING:
    from xlmr_transfer.experiments.run import Run

VECTOR_KINDS = ("encoder", "fasttext", "inverted-index")
_LEARNING_RATES = {"adamw": 3e-3, "sgd": 1.0}


@dataclass(frozen=True, kw_only=True)
class BiLstmSettings(Settings):
    bilstm_vectors: str = setting(
        "encoder", "encoder, fasttext (trained on the run's text), inverted-index, or a fastText .vec or .bin file"
    )
    bilstm_encoder: str = setting(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "the sentence encoder of `encoder` vectors"
    )
    bilstm_vocabulary: int = setting(100_000, "the most words to take from a text or a file of vectors", above=0)
    bilstm_vector_size: int = setting(300, "wider vectors are cut to their principal components", above=1)
    bilstm_size: int = setting(300, "units in each direction of a layer", above=0)
    bilstm_layers: int = setting(2, "layers of the bi-LSTM", above=0)
    bilstm_dropout: float = setting(0.5, "of the vectors and of each layer's output", least=0)
    bilstm_recurrent_dropout: float = setting(0.5, "of the state, with one mask for all steps", least=0)
    bilstm_word_dropout: float = setting(0.25, "the share of training words that are read as unknown", least=0)
    bilstm_case: bool = setting(True, "tell the bi-LSTM how each word is capitalised")
    bilstm_epochs: int = setting(10, "passes of the bi-LSTM over its data", above=0)
    bilstm_optimizer: Literal["adamw", "sgd"] = setting("adamw", "the paper's is sgd")
    bilstm_learning_rate: float | None = setting(None, "peak rate; by default 0.003 for adamw and 1 for sgd", above=0)
    bilstm_batch_words: int = setting(512, "words in one update, over all processes together", above=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("bilstm_dropout", "bilstm_recurrent_dropout", "bilstm_word_dropout"):
            if not getattr(self, name) < 1:
                raise UserError(f"{flag_of(name)} is {getattr(self, name)}; it must be below 1.")
        if self.bilstm_vectors not in VECTOR_KINDS and not Path(self.bilstm_vectors).is_file():
            raise UserError(
                f"--bilstm-vectors is {self.bilstm_vectors}; it must be a file or one of {', '.join(VECTOR_KINDS)}."
            )

    def bilstm_training(self, seed: int) -> TrainingSettings:
        rate = self.bilstm_learning_rate or _LEARNING_RATES[self.bilstm_optimizer]
        return TrainingSettings(
            self.bilstm_epochs, rate, rate, self.bilstm_batch_words, seed=seed, optimizer=self.bilstm_optimizer
        )


@dataclass(frozen=True, kw_only=True)
class BiLstmBaselineConfig(BiLstmSettings, RunConfig):
    """Train the bi-LSTM on gold labels, and the encoder on the same corpora as the control."""

    output_dir: str = setting("runs/bilstm_baseline", "the run folder")
    corpora: list[str] = setting([], "labelled corpora to learn from")
    unlabelled: list[str] = setting([], "more text for the bi-LSTM's vectors: FILE:LANG, or ntrex")
    training_words: int | None = setting(None, "the bi-LSTM's word budget of each corpus", above=0)
    control_words: int | None = setting(None, "the encoder's word budget of each corpus", above=0)
    control_epochs: int = setting(3, "passes of the encoder over its data", above=0)

    def run(self) -> "Run":
        from xlmr_transfer.experiments.bilstm_baseline import bilstm_baseline

        return bilstm_baseline(self)

    def quick(self) -> Self:
        """Small word budgets, for a CPU."""
        return replace(
            self,
            training_words=24_000,
            control_words=24_000,
            development_words=4_000,
            test_words=4_000,
            output_dir=f"{self.output_dir}-quick",
        )

    def demo(self) -> Self:
        """The same run on the starter corpus."""
        return replace(
            self,
            corpora=["starter:pl"],
            unlabelled=[],
            development=["starter:pl"],
            tests=["starter:pl"],
            control_epochs=8,
            batch_pieces=192,
            bilstm_epochs=20,
            bilstm_batch_words=256,
            output_dir=f"{self.output_dir}-demo",
        )
