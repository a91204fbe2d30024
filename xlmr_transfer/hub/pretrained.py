"""Opening pretrained models, from the Hub or from a folder. Never from a pickle, never with remote code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from xlmr_transfer.devices import own_random_state
from xlmr_transfer.errors import first_line
from xlmr_transfer.hub.model_files import cannot_open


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
        raise cannot_open(name, first_line(error)) from error


def load_config(name: str) -> Any:
    with _opening(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_tokenizer(name: str) -> Any:
    with _opening(name):
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def load_model(auto_class: Any, name: str, **options: Any) -> tuple[Any, set[str]]:
    """The model in float32, and the names of the weights that the checkpoint lacks."""
    with _opening(name), own_random_state():  # weights that it lacks are drawn at random
        model, report = auto_class.from_pretrained(
            name, dtype="float32", use_safetensors=True, trust_remote_code=False, output_loading_info=True, **options
        )
    return model, set(report["missing_keys"])
