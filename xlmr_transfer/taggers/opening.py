"""The back end that a model's configuration asks for. Only the one that is needed gets imported."""

from pkgutil import resolve_name

from xlmr_transfer.hub.model_files import read_config
from xlmr_transfer.settings import Precision
from xlmr_transfer.taggers.backend import Backend
from xlmr_transfer.taggers.onnx import EXPORT_KEY, OnnxBackend


def open_backend(name: str, precision: Precision) -> Backend:
    if EXPORT_KEY in (config := read_config(name)):
        return OnnxBackend(name)
    kind = "bilstm:BiLstmNetwork" if config.get("model_type") == "xlmr-transfer-bilstm" else "encoder:EncoderNetwork"
    network = resolve_name(f"xlmr_transfer.taggers.{kind}").from_pretrained(name)
    network.precision = precision
    return network
