"""The settings of a distillation."""

from dataclasses import dataclass, field
from typing import Self

from xlmr_transfer.experiments.settings.run import RunConfig
from xlmr_transfer.settings import setting


@dataclass(frozen=True, kw_only=True)
class DistilConfig(RunConfig):
    """The settings of `distil`, which are the flags of `xlmr-transfer distil`.

    Args:
        model: The teacher: any finished tagger, as a folder or a Hub id.
        output_dir: The folder that receives the student.
        overwrite: Replace the model that is in the output folder.
        push_to_hub: Upload the student to this Hub repository.
        unlabelled: The text that the teacher labels for the student: files, folders, or names such as ntrex:uk and
            slavicner:ru. The student knows only the languages of this text.
        unlabelled_words: Use this many words of each text, from the sentences with the most new names.
        development: Labelled corpora on which the two models are compared, and the student's scores calibrated.
        tests: Labelled corpora on which the two models are only compared. The student reads no sentence of either kind.
        types: The entity types to learn. By default they are all the teacher's.
        student: The small pretrained encoder that the student starts from.
        layers: The number of that encoder's first layers to keep. Fewer are faster and less accurate.
        vocabulary: The number of subword pieces to keep, which decides the size on disk. Those of the text always stay.
        epochs: The number of passes over the text.
        learning_rate: The peak learning rate of the student.
        batch_pieces: The number of subword pieces in one update, over all processes.
        keep_stages: Keep the teacher's labels in the output folder, to try other students with --overwrite.

    Example:
        >>> DistilConfig(model="runs/uk/best", unlabelled=["news.txt"], output_dir="uk-small")
    """

    program = "xlmr-transfer distil"

    model: str = ""
    output_dir: str = "runs/small"
    unlabelled: list[str] = setting([])
    unlabelled_words: int | None = setting(None, above=0)
    student: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: int = setting(4, above=0)
    vocabulary: int = setting(60_000, above=0)
    epochs: int = setting(3, above=0)
    learning_rate: float = setting(3e-4, above=0)
    head_learning_rate: float = setting(1e-3, above=0)
    batch_pieces: int | None = setting(1024, above=0)
    keep_stages: bool = False
    # The fields of other runs that are not the user's to set here.
    arm: None = field(default=None, init=False)
    frozen_layers: None = field(default=None, init=False)
    train_embeddings: bool = field(default=True, init=False)

    def quick(self) -> Self:
        """Use small word budgets, which suit a CPU."""
        return self._preset("quick", unlabelled_words=10_000, development_words=4_000, test_words=4_000)

    def demo(self) -> Self:
        """Teach the student the text of the bundled starter corpus."""
        starter = ["starter:pl,ru,cs,be"]
        return self._preset("demo", unlabelled=starter, development=starter, tests=starter, epochs=10)
