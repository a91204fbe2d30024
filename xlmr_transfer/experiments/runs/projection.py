"""The projection run."""

import logging
from pathlib import Path

from xlmr_transfer.errors import UserError
from xlmr_transfer.experiments.comparison.run import Run
from xlmr_transfer.experiments.data.projection import ProjectionData
from xlmr_transfer.experiments.methods.table import methods_of
from xlmr_transfer.experiments.runs.conduct import conduct
from xlmr_transfer.experiments.settings.projection import ProjectionConfig
from xlmr_transfer.hub.upload import push_folder
from xlmr_transfer.ownership import RECORD_FILE, check_ours
from xlmr_transfer.processes import is_main_process

logger = logging.getLogger(__name__)


def project(config: ProjectionConfig) -> Path:
    """Label one side of parallel text with the entities that taggers find on the other sides.

    Args:
        config: The target language, the parallel text, and the source corpora or taggers.

    Returns:
        The folder of the projected corpus, in Parquet with a card. It is uploaded if `push_to_hub` is set.

    Example:
        >>> folder = project(ProjectionConfig(target="uk", parallel=["ntrex"], taggers=["dslim/bert-base-NER:en"]))
        >>> load_corpus(folder)["train"]
    """
    data, folder = ProjectionData(config), _corpus_folder(config)
    data.add_parallel(config.parallel, config.target)
    data.choose_encoder()
    from xlmr_transfer.experiments.comparison.result_files import record_projection
    from xlmr_transfer.experiments.comparison.run_folder import open_stages
    from xlmr_transfer.experiments.methods.projection import projected_corpora
    from xlmr_transfer.experiments.methods.shared.bench import Bench

    with open_stages(config, uploads_corpus=data.parallel[0].licence) as stages:
        (corpus,) = projected_corpora(Bench(data, stages))
        record_projection(folder.parent, corpus.picture())
        corpus.save(folder)
        if config.push_to_hub is not None and is_main_process():
            logger.info("uploaded to %s", push_folder(folder, config.push_to_hub, private=config.private))
    return folder


def train_on_projection(config: ProjectionConfig) -> Run:
    """Project labels, train a tagger by each of `config.methods`, and compare them with zero-shot transfer.

    Args:
        config: As for `project`, with `methods` and, if there are any, `development` and `tests` corpora.

    Returns:
        The finished run, as from `transfer`.

    Example:
        >>> config = ProjectionConfig(target="uk", parallel=["ntrex"], sources=["slavicner:pl"], methods=["xlmr"])
        >>> print(train_on_projection(config.quick()).results.summary())
    """
    methods, data = methods_of(config), ProjectionData(config)
    data.settle_development()
    if config.parallel or not config.lexicons or any("parallel" in method.reads for method in methods.values()):
        data.add_parallel(config.parallel, config.target)
    data.choose_encoder()
    if not any("parallel" in method.reads for method in methods.values()):
        return conduct(data, methods)
    folder = _corpus_folder(config)
    return conduct(data, methods, lambda corpus: corpus.save(folder))


def _corpus_folder(config: ProjectionConfig) -> Path:
    """Checked before any work, since people correct the tags in it."""
    check_ours(folder := Path(config.output_dir, "projected"))
    if any(folder.glob("*/*")) and not (folder / RECORD_FILE).exists() and not config.overwrite:
        raise UserError(
            f"{folder} has no record that would show corrections. Choose another --output-dir, or add --overwrite."
        )
    return folder
