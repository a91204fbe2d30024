"""The files of a model, in a folder or on the Hub. Nothing here needs transformers."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xlmr_transfer.digests import file_digest, json_digest
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import read_json
from xlmr_transfer.ownership import is_ours, updating

CARD_FILE, EDITS_FILE, ORIGIN_FILE = "README.md", "edits.parquet", "origin.json"
LEARNT_FILE = "learnt.json"
WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors|(onnx/)?model(_\w+)?\.onnx")
# The names of the files that decide what loads. None may be left over from another model.
LOADED = re.compile(
    rf"{WEIGHTS.pattern}|model\.safetensors\.index\.json|model\.onnx[._]data|edits\.parquet"
    r"|(config|tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json"
    r"|(vocab|merges)\.txt|bpe\.codes|(sentencepiece\.bpe|spiece|spm|tokenizer)\.model"
)


def cannot_open(name: str, reason: str) -> UserError:
    cure = "Give a Hub id, or a folder with config.json and model.safetensors."
    return UserError(f"cannot open the model {name}: {reason.rstrip('.')}. {cure}")


def model_file(name: str, file: str) -> Path:
    if Path(name, file).is_file():
        return Path(name, file)
    if Path(name).exists():
        raise cannot_open(name, f"it has no {file}")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except (OSError, ValueError) as error:
        raise cannot_open(name, first_line(error)) from error


def loaded_files(folder: Path) -> list[str]:
    """Those that a folder has, by their paths inside it."""
    paths = (path for pattern in ("*", "onnx/*") for path in folder.glob(pattern) if path.is_file())
    return sorted(filter(LOADED.fullmatch, (path.relative_to(folder).as_posix() for path in paths)))


def read_config(name: str) -> dict[str, Any]:
    return read_json(model_file(name, "config.json"))


def labels_in(config: dict[str, Any]) -> list[str]:
    return [label for _, label in sorted(config.get("id2label", {}).items(), key=lambda item: int(item[0]))]


def revision(name: str) -> str:
    """What changes when the model does: its commit on the Hub, or a digest of its folder."""
    if not Path(name).is_dir():
        return model_file(name, "config.json").parent.name
    return json_digest(file_digest(Path(name, file)) for file in loaded_files(Path(name)))


def megabytes(model: str) -> float:
    """Of the files that open it, whatever else lies in its folder."""
    folder = model_file(model, "config.json").parent
    return sum((folder / name).stat().st_size for name in loaded_files(folder)) / 1e6


def read_companions(folder: Path) -> dict[str, bytes]:
    """What travels with a model though transformers does not save it. A later run may replace the folder."""
    paths = [folder / name for name in (CARD_FILE, EDITS_FILE, LEARNT_FILE)]
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def save_model(save: Callable[[Path], None], companions: dict[str, bytes], folder: Path) -> None:
    """Write a model in the place of any that lay in the folder. Files that are no part of a model stay."""
    outdated = loaded_files(folder)
    outdated += [name for name in (CARD_FILE, ORIGIN_FILE, LEARNT_FILE) if is_ours(folder / name)]
    with updating(folder, outdated) as draft:
        save(draft)
        for name, content in companions.items():
            (draft / name).write_bytes(content)
