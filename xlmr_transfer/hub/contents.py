"""What a folder holds for the Hub: a model or a data set, and which of its files belong to that."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from huggingface_hub import metadata_load
from yaml import YAMLError

from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import read_json
from xlmr_transfer.hub.licences import strictest
from xlmr_transfer.hub.model_files import CARD_FILE, LOADED, WEIGHTS, loaded_files
from xlmr_transfer.scoring.results import Results

Kind = Literal["model", "dataset"]

BEST = "best"
RESULTS_FILE, REPORT_FILE = "results.json", "report.html"
_CONFIGS = ("config.json", "tokenizer_config.json")
# A push removes the files of these names that the folder no longer has.
_LOADED = {"model": LOADED, "dataset": re.compile(r"[^/]+/\w+\.parquet")}


@dataclass(frozen=True)
class Contents:
    folder: Path
    kind: Kind
    files: dict[str, Path | bytes]  # by their paths in the repository
    licence: str

    def replaces(self, name: str) -> bool:
        """Whether this file of a repository is left over from an earlier push."""
        return name not in self.files and _LOADED[self.kind].fullmatch(name) is not None


def contents_of(folder: Path) -> Contents:
    """A run folder stands for its `--arm` model, or else its best."""
    if not folder.is_dir():
        raise UserError(f"{folder} is no folder. Give the folder of a model, a run or a data set.")
    if (folder / RESULTS_FILE).is_file() and (folder / BEST).is_dir():
        folder /= Results.load(folder / RESULTS_FILE).settings.get("arm") or BEST
    metadata = _card_metadata(folder)
    licence = strictest(_listed(metadata.get("license")))
    files: dict[str, Path | bytes] = {CARD_FILE: folder / CARD_FILE} if (folder / CARD_FILE).is_file() else {}
    names = loaded_files(folder)
    if "config.json" in names and any(map(WEIGHTS.fullmatch, names)):
        files |= {name: _without_paths(folder / name) if name in _CONFIGS else folder / name for name in names}
        return Contents(folder, "model", files, licence)
    patterns = _data_patterns(metadata)
    if not patterns:
        raise UserError(
            f"{folder} holds no model, finished run or data set. "
            "Make one with `xlmr-transfer train` or `xlmr-transfer convert --to parquet`."
        )
    for pattern in patterns:
        if not (found := _matching(folder, pattern)):
            raise UserError(
                f"{folder / CARD_FILE} lists {pattern}, which is not in the folder. Convert the corpus again."
            )
        files |= {path.relative_to(folder).as_posix(): path for path in found}
    return Contents(folder, "dataset", files, licence)


def _card_metadata(folder: Path) -> dict[str, Any]:
    card = folder / CARD_FILE
    try:
        return (metadata_load(card) if card.is_file() else None) or {}
    except (YAMLError, ValueError) as error:
        raise UserError(f"cannot read the metadata of {card}: {first_line(error)}. Mend its YAML.") from error


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _data_patterns(metadata: dict[str, Any]) -> list[str]:
    configs = [config for config in _listed(metadata.get("configs")) if isinstance(config, dict)]
    entries = [entry for config in configs for entry in _listed(config.get("data_files"))]
    return [str(path) for entry in entries for path in _listed(entry.get("path") if isinstance(entry, dict) else entry)]


def _matching(folder: Path, pattern: str) -> list[Path]:
    """Never a hidden file, nor one outside the folder."""
    parts = Path(pattern).parts
    if not parts or Path(pattern).is_absolute() or ".." in parts:
        return []
    found = sorted(path for path in folder.glob(pattern) if path.is_file())
    return [path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)]


def _without_paths(config: Path) -> Path | bytes:
    """Some versions of transformers note where a model and its files lay. Nothing reads that back."""
    settings = read_json(config)
    if not isinstance(settings, dict):
        raise UserError(f"{config} holds no settings. Save the model again.")
    kept = {
        key: value
        for key, value in settings.items()
        if not (key.endswith("name_or_path") or (key.endswith("_file") and re.search(r"[/\\]", str(value))))
    }
    return config if kept == settings else json.dumps(kept, ensure_ascii=False, indent=2).encode()
