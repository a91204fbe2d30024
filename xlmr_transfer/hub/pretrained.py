"""Opening pretrained models, from the Hub or from a folder. Never from a pickle, never with remote code."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import cached_file, logging

from xlmr_transfer.digests import file_digest
from xlmr_transfer.errors import UserError, first_line


@contextmanager
def quietly() -> Iterator[None]:
    """Without transformers' bars and its tables of unused weights, which are expected here."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda make, args, options: make(*args, **options | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(level)
        logging.set_tqdm_hook(hook)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except (OSError, ValueError, SafetensorError) as error:
        raise UserError(
            f"cannot open the model {name}: {first_line(error).rstrip('.')}. "
            "Give a Hub id, or a folder with config.json and model.safetensors."
        ) from error


def load_config(name: str) -> Any:
    with _opening(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_tokenizer(name: str) -> Any:
    with _opening(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def load_model(auto_class: Any, name: str, **options: Any) -> tuple[Any, set[str]]:
    """The model in float32, and the names of the weights that the checkpoint lacks."""
    with _opening(name):
        model, report = auto_class.from_pretrained(
            name, dtype="float32", use_safetensors=True, trust_remote_code=False, output_loading_info=True, **options
        )
    return model, set(report["missing_keys"])


def model_file(name: str, file: str) -> Path:
    with _opening(name):
        return Path(cached_file(name, file))


def revision(name: str) -> str:
    """What changes when the model does: its commit on the Hub, or a digest of its folder."""
    if not Path(name).is_dir():
        return model_file(name, "config.json").parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).iterdir()):
        if path.suffix in (".json", ".safetensors", ".onnx", ".model", ".txt"):
            digest.update(file_digest(path).encode())
    return digest.hexdigest()
