"""Opening pretrained models, from the Hub or from a folder. Never from a pickle, never with remote code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from xlmr_transfer.devices import own_random_state
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.hub.model_files import cannot_open

_LOADING = {
    "dtype": "float32",
    "use_safetensors": True,
    "trust_remote_code": False,
    "use_kernels": False,  # on a GPU, transformers would fetch code for some layers from the Hub
    "ignore_mismatched_sizes": True,  # they are reported with the missing ones
    "output_loading_info": True,
}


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
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Where it finds no files, transformers makes a tokenizer of the special pieces and at most a word boundary.
    added = tokenizer.get_added_vocab()
    if len(tokenizer) <= 2 * len(added) + 1 and len(tokenizer.get_vocab().keys() - added) <= 1:  # the copy is slow
        files = " or ".join(sorted(tokenizer.vocab_files_names.values()))
        raise UserError(f"the model {name} has no tokenizer. Copy {files} from the model that it was trained from.")
    return tokenizer


def load_model(auto_class: Any, name: str, **options: Any) -> tuple[Any, set[str]]:
    """The model in float32, and the names of the weights that the checkpoint lacks. Only its head may lack any."""
    with _opening(name), own_random_state():  # weights that it lacks are drawn at random
        model, report = auto_class.from_pretrained(name, **_LOADING, **options)
    missing = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    body = "" if model.base_model is model else f"{model.base_model_prefix}."
    if lacking := sorted(key for key in missing if key.startswith(body) and "pooler" not in key):
        raise UserError(
            f"the weights of {name} do not fit its config.json: it lacks {len(lacking)} of the right name and shape, "
            f"such as {lacking[0]}. Save the model again with `save_pretrained`."
        )
    return model, missing
