"""The transfer run."""

from dataclasses import replace

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.transfer import TransferData
from xlmr_transfer.experiments.methods.table import METHODS, Method, methods_of
from xlmr_transfer.experiments.runs.conduct import conduct
from xlmr_transfer.experiments.settings.run import AUTO, CONTROL, XLM_R
from xlmr_transfer.experiments.settings.transfer import TransferConfig
from xlmr_transfer.scoring.results import Step
from xlmr_transfer.settings import flag_of


def transfer(config: TransferConfig) -> Run:
    """Train a tagger for the recipients by each method, and keep the best. This is `xlmr-transfer train`.

    Args:
        config: The corpora, the run folder and all other settings. A call that was stopped resumes when repeated.

    Returns:
        The finished run: `best` is the winning model's folder, `report` its HTML page and `results` its scores.

    Example:
        >>> run = transfer(TransferConfig(donors=["slavicner:pl"], recipients=["uk"], output_dir="runs/uk").quick())
        >>> Tagger.from_pretrained(run.best).tag("Леся Українка народилася у Звягелі.")
    """
    return conduct(*settle(config))


def settle(config: TransferConfig) -> tuple[TransferData, dict[str, Method]]:
    """The data that the methods read, and those of them that it allows."""
    methods = methods_of(config)
    if {Step.PARALLEL, Step.RAW} & {method.step for method in methods.values()}:  # each goes on from the rung below
        below = ["joint", *["projection"] * (bool(config.parallel) and "self-training" in methods)]
        named = [name for name in below if not any(method.name == name for method in methods.values())]
        methods = methods_of(replace(config, methods=[*named, *config.methods]))
    operates = any("lexicons" in method.reads for method in methods.values())
    if operates and config.model == AUTO:  # the paper's encoder, whose pieces the default static space shares
        config = replace(config, model=XLM_R)
    read = {setting for method in methods.values() for setting in method.reads}
    data = TransferData(config, read)
    if operates and not data.donors:
        raise UserError("embedding surgery moves pieces towards a donor's. Name one with --donors, or see --methods.")
    for setting in ("parallel", "unlabelled", "lexicons"):
        if getattr(config, setting) and setting not in read:
            more = [*config.methods, next(method.name for method in METHODS if setting in method.reads)]
            data.remark(f"No method here reads {flag_of(setting)}. One that does: --methods {' '.join(more)}.")
    if config.unlabelled and not (operates or data.with_text) and "unlabelled" in read:
        data.remark("Self-training reads only the text of --recipients, and --unlabelled has none.")
    if not data.taught:
        methods[CONTROL] = replace(methods[CONTROL], step=Step.DONORS)
    has = {"": True, "recipients": data.taught, "parallel": data.parallel, "unlabelled": data.with_text}
    return data, {arm: method for arm, method in methods.items() if has[method.needs]}
