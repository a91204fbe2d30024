"""The files of a model, in a folder or on the Hub. Nothing here needs transformers."""

from pathlib import Path
from typing import Any

from xlmr_transfer.digests import file_digest, json_digest
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import read_json

CARD_FILE, EDITS_FILE = "README.md", "edits.parquet"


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


def read_config(name: str) -> dict[str, Any]:
    return read_json(model_file(name, "config.json"))


def labels_in(config: dict[str, Any]) -> list[str]:
    return [label for _, label in sorted(config.get("id2label", {}).items(), key=lambda item: int(item[0]))]


def revision(name: str) -> str:
    """What changes when the model does: its commit on the Hub, or a digest of its folder."""
    if not Path(name).is_dir():
        return model_file(name, "config.json").parent.name
    suffixes = (".json", ".safetensors", ".onnx", ".model", ".txt")
    return json_digest(file_digest(path) for path in sorted(Path(name).iterdir()) if path.suffix in suffixes)


def read_companions(folder: Path) -> dict[str, bytes]:
    """What travels with a model though transformers does not save it. A later run may replace the folder."""
    return {name: (folder / name).read_bytes() for name in (CARD_FILE, EDITS_FILE) if (folder / name).is_file()}


def write_companions(companions: dict[str, bytes], folder: Path) -> None:
    (folder / EDITS_FILE).unlink(missing_ok=True)  # those of a model that lay here before
    for name, content in companions.items():
        (folder / name).write_bytes(content)
