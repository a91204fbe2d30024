"""An exported encoder, run by ONNX Runtime on the CPU. It needs neither torch nor transformers."""

import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from xlmr_transfer.encoding.pieces import PieceSplitter, WordPieces, Words
from xlmr_transfer.encoding.windows import pad
from xlmr_transfer.errors import UserError, first_line
from xlmr_transfer.files import read_json
from xlmr_transfer.hub.model_files import labels_in, model_file, read_config
from xlmr_transfer.processes import thread_count
from xlmr_transfer.taggers.backend import Backend
from xlmr_transfer.text.confidence import CALIBRATION_KEY, UNCALIBRATED

ONNX_FILE = "model.onnx"
_FILES = (ONNX_FILE, "config.json", "tokenizer.json", "tokenizer_config.json")
# The key in config.json that marks an export, and the format that it names.
EXPORT_KEY, FORMAT = "xlmr_transfer_export", 1


def import_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise UserError(f"ONNX models need {error.name}: pip install 'xlmr-transfer[onnx]'") from error


class OnnxBackend(Backend):
    def __init__(self, name: str) -> None:
        config = read_config(name)
        if (found := config[EXPORT_KEY]["format"]) != FORMAT:
            raise UserError(f"{name} is an export of format {found}, not {FORMAT}. Upgrade xlmr_transfer.")
        self._files = {file: model_file(name, file).absolute() for file in _FILES}
        self._written = [(path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in self._files.values()]
        unknown = read_json(self._files["tokenizer_config.json"]).get("unk_token")
        runtime = import_extra("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        try:
            self.splitter = PieceSplitter(Tokenizer.from_file(str(path := self._files["tokenizer.json"])), unknown)
            self._session = runtime.InferenceSession(path := self._files[ONNX_FILE], options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library's exceptions share another base
            raise UserError(f"cannot open {path}: {first_line(error)}. Export the model again.") from error
        self.labels, self.width = labels_in(config), self.splitter.window_width(config)
        self.calibration = config.get(CALIBRATION_KEY, UNCALIBRATED)
        self._padding = config.get("pad_token_id") or 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A session cannot be pickled, so the copy opens the files again. A new export there pickles differently."""
        return OnnxBackend, (str(self._files[ONNX_FILE].parent),), {"labels": self.labels, "_written": self._written}

    def split(self, sentences: Sequence[Words]) -> list[WordPieces]:
        return self.splitter.split(sentences)

    def probabilities(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        framed, is_text = self.splitter.frame(windows)
        ids, real = pad(framed, self._padding)
        logits = self._session.run(None, {"input_ids": ids, "attention_mask": real.astype(np.int64)})[0][real][is_text]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for file, path in self._files.items():
            shutil.copyfile(path, folder / file)
