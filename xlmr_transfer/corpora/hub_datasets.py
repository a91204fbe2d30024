"""Data sets on the Hub, and the licences that cards state."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

import datasets
from huggingface_hub import HfApi, metadata_load, try_to_load_from_cache
from yaml import YAMLError

from xlmr_transfer.errors import UserError, first_line

_CONVERTED = "refs/convert/parquet"


def hub_dataset(repository: str, config: str, revision: str | None = None) -> datasets.DatasetDict:
    try:
        try:
            return datasets.load_dataset(repository, config or None, revision=revision)
        except RuntimeError as error:
            if "scripts are no longer supported" not in str(error):
                raise
            return _converted(repository, config)
    except UserError:
        raise
    except Exception as error:  # `datasets` has no one base class for what can go wrong here
        raise UserError(f"{repository} is no file here, and the Hub does not give it: {first_line(error)}") from error


def _converted(repository: str, config: str) -> datasets.DatasetDict:
    """Of a data set that is a loading script, the Hub keeps the output as `CONFIG/SPLIT/NUMBER.parquet`."""
    api = HfApi()
    configs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in sorted(api.list_repo_files(repository, repo_type="dataset", revision=_CONVERTED)):
        match PurePosixPath(name).parts:
            case [own_config, split, file] if file.endswith(".parquet"):
                configs[own_config][split.removeprefix("partial-")].append(name)
    if config not in configs and len(configs) != 1:
        raise UserError(f"name a config of {repository} after a colon: {', '.join(configs)}.")
    return datasets.DatasetDict(
        {
            split: datasets.Dataset.from_parquet(
                [api.hf_hub_download(repository, name, repo_type="dataset", revision=_CONVERTED) for name in names]
            )
            for split, names in (configs.get(config) or next(iter(configs.values()))).items()
        }
    )


def hub_licence(repository: str) -> str:
    """Of a data set that has been loaded, which leaves its card in the cache."""
    card = try_to_load_from_cache(repository, "README.md", repo_type="dataset")
    return card_licence(Path(card)) if isinstance(card, str) else "unknown"


def card_licence(card: Path) -> str:
    try:
        licence = (metadata_load(card) or {}).get("license")
    except (OSError, ValueError, YAMLError):
        return "unknown"
    if isinstance(licence, list) and licence:
        licence = licence[0] if len(licence) == 1 else "other"
    return licence if isinstance(licence, str) else "unknown"
