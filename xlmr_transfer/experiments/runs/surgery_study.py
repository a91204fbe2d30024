"""The embedding paper's study: every method from each donor in turn."""

from pathlib import Path

from xlmr_transfer.corpora.names import expand
from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.comparison.arm_scores import score_arms, worth_keeping
from xlmr_transfer.experiments.comparison.result_files import RESULT_FILES, record
from xlmr_transfer.experiments.comparison.run_folder import open_stages
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.runs.transfer import settle
from xlmr_transfer.experiments.settings.transfer import SurgeryStudyConfig
from xlmr_transfer.ownership import check_ours
from xlmr_transfer.processes import is_main_process
from xlmr_transfer.report.runs import write_report
from xlmr_transfer.scoring.results import Results


def surgery_study(config: SurgeryStudyConfig) -> dict[str, Results]:
    """Writes each donor's results and report into `LANG/` as soon as they are done, and returns all the results."""
    if config.push_to_hub is not None or config.arm is not None:
        raise UserError("the study makes tables, not a model. Leave out --push-to-hub and --arm.")
    donors = {donor.lang: config.from_donor(donor) for donor in expand(config.donors)}
    if not donors or "" in donors or len(donors) < len(expand(config.donors)):
        raise UserError("give --donors one corpus for each language, with the language after a colon.")
    runs, study, kept = {lang: settle(settings) for lang, settings in donors.items()}, {}, set()
    for lang in runs:
        check_ours(Path(config.output_dir, lang), RESULT_FILES)
    with open_stages(config) as stages:
        for lang, (data, methods) in runs.items():
            bench = Bench(data, stages)
            arms = {arm: method.plan(bench, arm) for arm, method in methods.items()}
            study[lang] = score_arms(data, arms, {arm: method.step for arm, method in methods.items()})
            record(Path(config.output_dir, lang), study[lang], data, arms, {a: m.sentence for a, m in methods.items()})
            kept |= worth_keeping(arms, study[lang].selection)
        stages.keep_only_weights(kept)
        if is_main_process():
            write_report([Path(config.output_dir)])
    return study
