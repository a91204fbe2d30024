"""An exported encoder, run by ONNX Runtime on the CPU."""

import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from xlmr_transfer.encoding.packing import pad
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.hub.pretrained import load_config, load_tokenizer, model_file, quietly
from xlmr_transfer.taggers.encoder import EncoderNetwork

ONNX_FILE = "model.onnx"
# The key in config.json that marks an export, and the format that it names.
EXPORT_KEY, FORMAT = "xlmr_transfer_export", 1


def import_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise UserError(f"ONNX models need {error.name}: pip install 'xlmr-transfer[onnx]'") from error


class OnnxNetwork(EncoderNetwork):
    def __init__(self, name: str) -> None:
        config = load_config(name)
        if (found := getattr(config, EXPORT_KEY)["format"]) != FORMAT:
            raise UserError(f"{name} is an export of format {found}, not {FORMAT}. Upgrade xlmr_transfer.")
        super().__init__(SimpleNamespace(config=config), load_tokenizer(name))
        self._file = model_file(name, ONNX_FILE)
        runtime = import_extra("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        try:
            self._session = runtime.InferenceSession(self._file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's exceptions share no other base
            raise UserError(f"cannot open {self._file}: {first_line(error)}. Export the model again.") from error

    def forward(self, windows: Sequence[Sequence[int]]) -> torch.Tensor:
        prefix, suffix = self.splitter.prefix, self.splitter.suffix
        ids, real = pad([[*prefix, *window, *suffix] for window in windows], self.model.config.pad_token_id or 0)
        (logits,) = self._session.run(None, {"input_ids": ids.numpy(), "attention_mask": real.long().numpy()})
        rows = zip(torch.from_numpy(logits), windows, strict=True)
        return torch.cat([row[len(prefix) :][: len(window)] for row, window in rows])

    def save(self, folder: Path) -> None:
        with quietly():
            self.model.config.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        if not (folder / ONNX_FILE).exists() or not (folder / ONNX_FILE).samefile(self._file):
            shutil.copyfile(self._file, folder / ONNX_FILE)
