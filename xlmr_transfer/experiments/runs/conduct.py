"""What every run does once its data is settled. Torch loads only here, so a fault in the data is reported at once."""

from collections.abc import Mapping
from typing import Any

from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.protocol import RunData
from xlmr_transfer.experiments.methods.table import Method
from xlmr_transfer.experiments.runs.command import command_line


def conduct(data: RunData, methods: Mapping[str, Method], keep_corpus: Any = lambda corpus: None) -> Run:
    """Plan each arm, compare them, and write the run folder. `keep_corpus` is given a projected corpus, if any."""
    data.config.check_arm(methods)
    from xlmr_transfer.experiments.comparison.run_folder import check_replaceable, compare, open_stages
    from xlmr_transfer.experiments.methods.projection import projected_corpora
    from xlmr_transfer.experiments.methods.shared.bench import Bench

    with open_stages(data.config) as stages:
        bench, command, picture = Bench(data, stages), command_line(data.config), None
        # A plan may need work, as projection does. A run that has been done before finds all of that in the cache.
        with stages.before_any_work(lambda: check_replaceable(data, command)):
            arms = {arm: method.plan(bench, arm) for arm, method in methods.items()}
        check_replaceable(data, command, arms)
        for corpus in bench.made.get(projected_corpora, [])[:1]:
            keep_corpus(corpus)
            picture = corpus.picture()
        descriptions = {arm: method.sentence for arm, method in methods.items()}
        steps = {arm: method.step for arm, method in methods.items()}
        return compare(data, arms, steps, descriptions, command, picture)
