"""The embedding paper's study: every method from each donor in turn."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from xlmr_transfer.corpora.names import CorpusName, expand
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.settings import TransferConfig
from xlmr_transfer.scoring.results import Results


@dataclass(frozen=True, kw_only=True)
class SurgeryStudyConfig(TransferConfig):
    """Each of `donors` is the one donor of a table. The study hands over figures, not models."""

    def demo(self) -> Self:
        """The same study on the starter corpus, from Polish alone."""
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


def surgery_study(config: SurgeryStudyConfig) -> dict[str, Results]:
    """Writes each donor's results and report into `LANG/` as soon as they are done, and returns all the results."""
    from xlmr_transfer.experiments.methods import describe
    from xlmr_transfer.experiments.transfer_data import TransferData

    if config.push_to_hub is not None or config.arm is not None:
        raise UserError("the study makes tables, not a model. Leave out --push-to-hub and --arm.")
    donors = {donor.lang: config.from_donor(donor) for donor in expand(config.donors)}
    if not donors or "" in donors or len(donors) < len(expand(config.donors)):
        raise UserError("give --donors one corpus for each language, with the language after a colon.")
    descriptions = describe(config.methods)
    runs = {lang: TransferData(settings) for lang, settings in donors.items()}
    # Imported only now, so that a fault in the data is reported before torch has loaded.
    from xlmr_transfer.experiments.arms import TransferArms
    from xlmr_transfer.experiments.contest import score_arms, worth_keeping
    from xlmr_transfer.experiments.record import record
    from xlmr_transfer.experiments.run import open_stages
    from xlmr_transfer.report.runs import write_report
    from xlmr_transfer.runtime import processes

    study, kept = {}, set()
    with open_stages(config) as stages:
        for lang, data in runs.items():
            arms = TransferArms(donors[lang], data, stages).arms()
            study[lang] = score_arms(donors[lang], data, arms, data.learnt_types)
            record(Path(config.output_dir, lang), study[lang], data, arms, data.learnt_types, descriptions)
            kept |= worth_keeping(arms, study[lang].selection, None)
        stages.keep_only_weights(kept)
        if processes().is_main_process:
            write_report([Path(config.output_dir)])
    return study
