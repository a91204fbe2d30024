"""The plans of a transfer run, with nothing trained."""

from dataclasses import replace
from pathlib import Path

from xlmr_transfer.experiments.chain.stages import Stages
from xlmr_transfer.experiments.methods.shared.bench import Bench
from xlmr_transfer.experiments.runs.transfer import settle


def arms_of(config, **changes):
    data, methods = settle(replace(config, **changes))
    bench = Bench(data, Stages(Path(data.config.output_dir)))
    return {arm: method.plan(bench, arm) for arm, method in methods.items()}
