"""Exporting an encoder tagger to ONNX."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import torch
from huggingface_hub import ModelCard

from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.ancestry import read_learnt, write_learnt
from xlmr_transfer.hub.model_files import CARD_FILE, model_file, read_config
from xlmr_transfer.hub.pretrained import quietly
from xlmr_transfer.ownership import replacing
from xlmr_transfer.taggers.bilstm_model import BiLstmConfig
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.network import Network
from xlmr_transfer.taggers.onnx import EXPORT_KEY, FORMAT, graph_file, import_extra
from xlmr_transfer.taggers.trimming import trimmed

ExportPrecision = Literal["float32", "int8"]
_LARGEST_FILE = 2**31  # protobuf's limit
_JAVASCRIPT_TYPES = {"float32": "fp32", "int8": "q8"}


def export(name: str, folder: Path, precision: ExportPrecision = "int8", text: Sequence[Words] = ()) -> None:
    """Write `folder`, which `Tagger` opens. With `text`, the vocabulary is cut to its languages."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise UserError(f"{folder} is there already. Delete it, or give -o another name.")
    check_exporter()
    config = read_config(name)
    if config.get("model_type") == BiLstmConfig.model_type or EXPORT_KEY in config:
        raise UserError(f"{name} is a bi-LSTM or an export. Give the folder of an encoder, such as a run's best/.")
    network = EncoderNetwork.from_pretrained(name)
    if text:
        network = trimmed(network, text)
    with replacing(folder) as draft:
        write_export(network, draft, precision)
        if learnt := read_learnt(name):
            write_learnt(learnt, draft)
        _card(name, precision, network.model.config.vocab_size).save(draft / CARD_FILE)


def check_exporter() -> None:
    for module in ("onnxscript", "onnxruntime"):
        import_extra(module)


def write_export(network: Network, folder: Path, precision: ExportPrecision) -> None:
    """All but the card. It leaves the network unfit for any other use."""
    model, entry = network.model.cpu(), {"format": FORMAT, "precision": precision}
    if model.num_parameters() * (1 if precision == "int8" else 4) >= _LARGEST_FILE:
        raise UserError("the model would pass ONNX's limit of 2 GB. Use --precision int8, or --languages.")
    model.config.architectures = [type(model).__name__]
    model.config.update({EXPORT_KEY: entry, "transformers.js_config": {"dtype": _JAVASCRIPT_TYPES[precision]}})
    (graph := folder / graph_file(FORMAT, precision)).parent.mkdir()
    with quietly():
        _write_graph(model, graph, precision)
        model.config.save_pretrained(folder)
        network.tokenizer.save_pretrained(folder)
    vocabulary = folder / "tokenizer.json"  # indented, it is several times as large
    write_json(vocabulary, read_json(vocabulary), indent=None)


def _card(name: str, precision: str, pieces: int) -> ModelCard:
    """The model's own, for its licence and its origin, but no longer that of a transformers checkpoint."""
    text = "---\n{}\n---\n"
    with suppress(UserError):
        text = model_file(name, CARD_FILE).read_text(encoding="utf-8")
    card = ModelCard(
        f"{text}\n## Export\n\nThis is an ONNX export in {precision}, with {pieces:,} pieces in its vocabulary. "
        "Any scores above are those of the model before the export.\n",
        ignore_metadata_errors=True,
    )
    card.data["library_name"], card.data["inference"], card.data["widget"] = "xlmr-transfer", False, None
    return card


def _write_graph(model: Any, path: Path, precision: ExportPrecision) -> None:
    model.set_attn_implementation("eager")
    if precision == "int8":
        for name, layer in list(model.base_model.named_modules()):
            if isinstance(layer, torch.nn.Linear):
                model.base_model.set_submodule(name, _ScaledByPiece(layer))
    names = ["input_ids", "attention_mask"]
    example = {name: torch.ones(2, 8, dtype=torch.long) for name in names}
    shapes = dict.fromkeys(names, {0: "batch", 1: "sequence"})  # noqa: RUF024
    with _without_advice(), TemporaryDirectory(dir=path.parent) as scratch:
        program: Any = torch.onnx.export(
            model, kwargs=example, dynamic_shapes=shapes, output_names=["logits"], verbose=False
        )
        for node in program.model.graph.all_nodes():
            node.metadata_props.clear()  # stack traces, with this machine's paths
        if precision == "float32":
            program.save(path, external_data=False)
            return
        program.save(exact := Path(scratch, path.name), external_data=True)
        import_extra("onnxruntime.quantization").quantize_dynamic(exact, path, per_channel=True)


class _ScaledByPiece(torch.nn.Module):
    """A linear layer for int8, where a few pieces have huge inputs.

    The quantiser takes one scale for a whole batch, which would leave all other pieces a handful of values. Runtimes
    have operators with finer scales, but only the newest. Bringing each piece to the same size needs none.
    """

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        size = values.abs().amax(dim=-1, keepdim=True).clamp_min(1e-6)
        product = torch.nn.functional.linear(values / size, self.weight) * size
        return product if self.bias is None else product + self.bias


@contextmanager
def _without_advice() -> Iterator[None]:
    """The exporter and the quantiser give some that is not the user's to follow."""
    disabled, stand_in = logging.root.manager.disable, logging.NullHandler()
    logging.disable(logging.WARNING)
    logging.root.addHandler(stand_in)  # where there is none, the quantiser adds its own for good
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(stand_in)
        logging.disable(disabled)
