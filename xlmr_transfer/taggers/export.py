"""Exporting an encoder tagger to ONNX."""

import logging
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import torch
from huggingface_hub import ModelCard

from xlmr_transfer.encoding.pieces import Words
from xlmr_transfer.errors import UserError
from xlmr_transfer.files import read_json, write_json
from xlmr_transfer.hub.model_files import CARD_FILE, model_file, read_config
from xlmr_transfer.hub.pretrained import quietly
from xlmr_transfer.ownership import replacing
from xlmr_transfer.taggers.bilstm_model import BiLstmConfig
from xlmr_transfer.taggers.encoder import EncoderNetwork
from xlmr_transfer.taggers.onnx import EXPORT_KEY, FORMAT, ONNX_FILE, import_extra
from xlmr_transfer.taggers.trimming import pieces_to_keep, trim

ExportPrecision = Literal["float32", "int8"]
_LARGEST_FILE = 2**31  # protobuf's limit


def export(name: str, folder: Path, precision: ExportPrecision = "int8", text: Sequence[Words] = ()) -> None:
    """Write `folder`, which `Tagger` opens. With `text`, the vocabulary is cut to its languages."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise UserError(f"{folder} is there already. Delete it, or give -o another name.")
    config = read_config(name)
    if config.get("model_type") == BiLstmConfig.model_type or EXPORT_KEY in config:
        raise UserError(f"{name} is a bi-LSTM or an export. Give the folder of an encoder, such as a run's best/.")
    for module in ("onnxscript", "onnxruntime"):
        import_extra(module)
    network = EncoderNetwork.from_pretrained(name)
    model, tokenizer = network.model.cpu(), network.tokenizer
    if text:
        tokenizer = trim(model, tokenizer, pieces_to_keep(tokenizer, text))
    if model.num_parameters() * (1 if precision == "int8" else 4) >= _LARGEST_FILE:
        raise UserError(f"{name} would pass ONNX's limit of 2 GB. Use --precision int8, or --languages.")
    setattr(model.config, EXPORT_KEY, {"format": FORMAT, "precision": precision})
    with replacing(folder) as draft, quietly():
        _write_graph(model, draft / ONNX_FILE, precision)
        model.config.save_pretrained(draft)
        tokenizer.save_pretrained(draft)
        vocabulary = draft / "tokenizer.json"  # indented, it is several times as large
        write_json(vocabulary, read_json(vocabulary), indent=None)
        _card(name, precision, model.config.vocab_size).save(draft / CARD_FILE)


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
    names = ["input_ids", "attention_mask"]
    example = {name: torch.ones(2, 8, dtype=torch.long) for name in names}
    shapes = dict.fromkeys(names, {0: "batch", 1: "sequence"})  # noqa: RUF024
    logging.disable(logging.WARNING)  # both tools give advice that is not the user's to follow
    try:
        with warnings.catch_warnings(action="ignore"), TemporaryDirectory(dir=path.parent) as scratch:
            program: Any = torch.onnx.export(
                model, kwargs=example, dynamic_shapes=shapes, output_names=["logits"], verbose=False
            )
            for node in program.model.graph.all_nodes():
                node.metadata_props.clear()  # stack traces, with this machine's paths
            if precision == "float32":
                program.save(path, external_data=False)
                return
            program.save(exact := Path(scratch, ONNX_FILE), external_data=True)
            _quantise(exact, path, list(filter(_narrows, program.model.graph.all_nodes())))
    finally:
        logging.disable(logging.NOTSET)


def _narrows(node: Any) -> bool:
    """Whether it is a linear layer with more inputs than outputs, as the second of each feed-forward block is."""
    return (
        node.op_type == "MatMul"
        and node.inputs[1].is_initializer()
        and node.inputs[1].shape[0] > node.inputs[1].shape[1]
    )


def _quantise(exact: Path, path: Path, narrowing: Sequence[Any]) -> None:
    """The inputs of the narrowing layers have outliers, so they get a scale for each block. That halves the error."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    quantize_dynamic(exact, path, per_channel=True, nodes_to_exclude=[node.name for node in narrowing])
    blockwise = MatMulNBitsQuantizer(str(path), bits=8, block_size=128, is_symmetric=True, accuracy_level=4)  # 4: int8
    blockwise.process()
    blockwise.model.save_model_to_file(str(path))
