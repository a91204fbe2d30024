"""The settings of a bi-LSTM, for any run that trains one, and of the run that sets it beside the encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.settings import flag_of, setting
from xlmr_transfer.training.settings import Optimizer, TrainingSettings

_VECTOR_KINDS = ("encoder", "fasttext", "inverted-index")
_LEARNING_RATES = {"adamw": 3e-3, "sgd": 1.0}


@dataclass(frozen=True, kw_only=True)
class BiLstmRunConfig(RunConfig):
    """A run that can train a bi-LSTM.

    Args:
        bilstm_vectors: The bi-LSTM's word vectors: encoder, fasttext (trained on the run's text), inverted-index, or a
            fastText .vec or .bin file.
        bilstm_encoder: The sentence encoder that makes the vectors of `--bilstm-vectors encoder`.
        bilstm_vocabulary: The most words that the bi-LSTM takes from a text or from a file of vectors.
        bilstm_vector_size: Cut wider word vectors to this many principal components.
        bilstm_size: The number of units in each direction of each of the bi-LSTM's two layers.
        bilstm_dropout: The dropout rate of the word vectors and of each bi-LSTM layer's output.
        bilstm_recurrent_dropout: The dropout rate of the bi-LSTM's state, with one mask for all steps.
        bilstm_word_dropout: The share of training words that the bi-LSTM reads as unknown.
        bilstm_case: Tell the bi-LSTM how each word is capitalised.
        bilstm_epochs: The number of passes of the bi-LSTM over its data.
        bilstm_optimizer: The bi-LSTM's optimizer. The projection paper's is sgd.
        bilstm_learning_rate: The bi-LSTM's peak learning rate. By default it is 0.003 for adamw and 1 for sgd.
        bilstm_batch_words: The number of words in one update of the bi-LSTM, over all processes.
    """

    bilstm_vectors: str = "encoder"
    bilstm_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    bilstm_vocabulary: int = setting(100_000, above=0)
    bilstm_vector_size: int = setting(300, above=1)
    bilstm_size: int = setting(300, above=0)
    bilstm_dropout: float = setting(0.5, least=0)
    bilstm_recurrent_dropout: float = setting(0.5, least=0)
    bilstm_word_dropout: float = setting(0.25, least=0)
    bilstm_case: bool = True
    bilstm_epochs: int = setting(10, above=0)
    bilstm_optimizer: Optimizer = "adamw"
    bilstm_learning_rate: float | None = setting(None, above=0)
    bilstm_batch_words: int = setting(512, above=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("bilstm_dropout", "bilstm_recurrent_dropout", "bilstm_word_dropout"):
            if not getattr(self, name) < 1:
                raise UserError(f"{flag_of(name)} is {getattr(self, name)}; it must be below 1.")
        if self.bilstm_vectors not in _VECTOR_KINDS and not Path(self.bilstm_vectors).is_file():
            raise UserError(
                f"--bilstm-vectors is {self.bilstm_vectors}; it must be a file or one of {', '.join(_VECTOR_KINDS)}."
            )

    def bilstm_training(self) -> TrainingSettings:
        rate = self.bilstm_learning_rate or _LEARNING_RATES[self.bilstm_optimizer]
        return TrainingSettings(
            self.bilstm_epochs, rate, rate, self.bilstm_batch_words, seed=self.seed, optimizer=self.bilstm_optimizer
        )


@dataclass(frozen=True, kw_only=True)
class BiLstmBaselineConfig(BiLstmRunConfig):
    """The settings of `recipes/bilstm_baseline.py`, which trains the bi-LSTM and the encoder on the same gold labels.

    Args:
        corpora: The labelled corpora that both models learn from.
        unlabelled: More text for the bi-LSTM's vocabulary and vectors: FILE:LANG, or ntrex.
        training_words: Train the bi-LSTM on a sample of this many words of each corpus.
        control_words: Train the encoder on a sample of this many words of each corpus.
        control_epochs: The number of passes of the encoder over its data.

    Example:
        >>> BiLstmBaselineConfig(corpora=["slavicner:pl"], arm="bilstm").quick()
    """

    program = "accelerate launch recipes/bilstm_baseline.py"

    output_dir: str = "runs/bilstm_baseline"
    corpora: list[str] = setting([])
    unlabelled: list[str] = setting([])
    training_words: int | None = setting(None, above=0)
    control_words: int | None = setting(None, above=0)
    control_epochs: int = setting(3, above=0)

    def quick(self) -> Self:
        """Use small word budgets, which suit a CPU."""
        budgets = {"training_words": 24_000, "control_words": 24_000, "development_words": 4_000, "test_words": 4_000}
        return self._preset("quick", **budgets)

    def demo(self) -> Self:
        """Run on the bundled starter corpus."""
        data = {role: ["starter:pl"] for role in ("corpora", "development", "tests")}
        schedule = {"control_epochs": 8, "batch_pieces": 192, "bilstm_epochs": 20, "bilstm_batch_words": 256}
        return self._preset("demo", **data, **schedule, unlabelled=[])
