"""The settings of a transfer run, and of the embedding paper's study."""

from dataclasses import dataclass, replace
from typing import Self

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.experiments.settings.run import ParallelConfig
from xlmr_transfer.settings import setting

_STARTER_LANGUAGES = ("pl", "ru", "cs", "be", "en")


@dataclass(frozen=True, kw_only=True)
class TransferConfig(ParallelConfig):
    """The settings of `transfer`, which are the flags of `xlmr-transfer train`.

    A corpus is named `SOURCE[:LANG][@SPLIT]`, or is a `datasets` object. The fields of `RunConfig`, such as
    `output_dir`, `model` and `types`, and of `ParallelConfig` are here too; `TransferConfig.help()` has them all.

    Args:
        donors: The labelled corpora of other languages, which the model learns from first. A --model that is a
            finished tagger needs none.
        recipients: The languages that the tagger is for, in order: each a labelled corpus, or the bare code of a
            language with no labels.
        unlabelled: Plain text to learn from: FILE:LANG, or ntrex for every language of the run.
        methods: The methods to compare with the control, where the data allows them. They are listed below.
        donor_words: Train on a sample of this many words of each donor.
        recipient_words: Train on a sample of this many words of each recipient.
        unlabelled_words: Use this many words of each unlabelled text, from the sentences with the most new names.
        donor_epochs: The number of passes over the donors. By default it is three, or more if they are small.
        recipient_epochs: The number of passes over each recipient. By default the control makes one, and `joint`
            more the fewer labels there are.
        recipient_rate_share: The learning rates on the recipients, as a share of the peak rates. By default it
            is 0.4, or up to 1 where `joint` makes several passes.
        vectors: The static vectors in which surgery finds near pieces: a sentence encoder; own; fasttext, trained on
            the run's text; fasttext-aligned, fasttext-crawl, fasttext-hub or panslav; or a path to .vec or .bin files
            with {lang} in it.
        aligned_vectors: Take your own files of --vectors to be in one space already.
        vector_words: Read this many of the most frequent words of each vector file.
        neighbours: The number of nearest donor pieces that WECHSEL makes a recipient's piece from.
        temperature: The temperature of the softmax that weighs those neighbours in WECHSEL.
        lexicons: Dictionaries of cognates, used both ways: panslav, muse:A-B or FILE:A-B. Without one, cognates are
            induced from spelling and vectors.
        cognate_count: Replace a word by its cognate only if it occurs more often than this. The paper tries 2, 5 and 8.
        cognate_cosine: Replace a word by its cognate only if the cosine of their embeddings is above this. The paper
            tries 0.7, 0.8 and 0.9.

    Example:
        >>> TransferConfig(donors=["slavicner:cs,pl"], recipients=["labels.conll:sk"], output_dir="runs/sk").quick()
    """

    program = "xlmr-transfer train"

    donors: list[str] = setting([])
    recipients: list[str] = setting([])
    unlabelled: list[str] = setting([])
    methods: list[str] = setting(["joint", "projection", "self-training"])
    donor_words: int | None = setting(None, above=0)
    recipient_words: int | None = setting(None, least=0)
    unlabelled_words: int | None = setting(None, above=0)
    donor_epochs: int | None = setting(None, above=0)
    recipient_epochs: int | None = setting(None, least=0)
    recipient_rate_share: float | None = setting(None, above=0)
    vectors: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    aligned_vectors: bool = False
    vector_words: int = setting(200_000, above=0)
    neighbours: int = setting(5, above=0)
    temperature: float = setting(0.1, above=0)
    lexicons: list[str] = setting([])
    cognate_count: int = setting(0, least=0)
    cognate_cosine: float | None = None

    def quick(self) -> Self:
        """Use small word budgets, which suit a CPU."""
        budgets = {"donor_words": 24_000, "recipient_words": 4_000, "parallel_sentences": 1_000}
        return self._preset("quick", **budgets, development_words=4_000, test_words=4_000)

    def demo(self) -> Self:
        """Run on the bundled starter corpus, where Belarusian plays the language with no labels."""
        offered = [name.lang for name in expand(self.donors) if name.lang in _STARTER_LANGUAGES]
        donors = offered[:1] or ["pl"]
        labelled = [f"starter:{lang}" for lang in ("pl", "ru", "cs") if lang not in donors]
        return self._preset(
            "demo",
            donors=[f"starter:{lang}" for lang in donors],
            recipients=[*labelled, "be"],
            unlabelled=["starter:be"] if self.unlabelled else [],
            parallel=["starter"] if self.parallel else [],
            lexicons=[],
            taggers=[],
            development=labelled,
            tests=[*labelled, "starter:be"],
            donor_epochs=8,
            recipient_epochs=2,
            batch_pieces=192,
        )


@dataclass(frozen=True, kw_only=True)
class SurgeryStudyConfig(TransferConfig):
    """The settings of `recipes/surgery_study.py`, which makes a table of every method from each donor in turn.

    Args:
        donors: The labelled corpora, one for each language. Each is the only donor of one table.

    Example:
        >>> SurgeryStudyConfig(donors=["slavicner:pl,ru"], recipients=["slavicner:uk"], methods=["baseline", "wechsel"])
    """

    program = "accelerate launch recipes/surgery_study.py"

    def demo(self) -> Self:
        """Run the study on the bundled starter corpus, from Polish alone."""
        return TransferConfig.demo(replace(self, donors=["starter:pl"]))

    def from_donor(self, donor: CorpusName) -> Self:
        """The donor's corpus has no other role, and its language is not tested."""

        def others(names: list[str], *, by_language: bool = False) -> list[str]:
            return [str(n) for n in expand(names) if n != donor and not (by_language and n.lang == donor.lang)]

        return replace(
            self,
            donors=[str(donor)],
            recipients=others(self.recipients, by_language=True),
            development=others(self.development),
            tests=others(self.tests, by_language=True),
        )
