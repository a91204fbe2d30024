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

# The key in config.json that marks an export, and the format that it names.
EXPORT_KEY, FORMAT = "xlmr_transfer_export", 2
_BESIDE_THE_GRAPH = ("config.json", "tokenizer.json", "tokenizer_config.json")
_SLOWER_FUSED = ["SkipLayerNormFusion"]  # that kernel takes a seventh of a small model's time, and its parts far less


def graph_file(format: int, precision: str) -> str:
    """From the entry in config.json. Since format 2, the graph is where transformers.js looks for it."""
    if format == 1:
        return "model.onnx"
    return "onnx/model_quantized.onnx" if precision == "int8" else "onnx/model.onnx"


def import_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise UserError(f"ONNX models need {error.name}: pip install 'xlmr-transfer[onnx]'") from error


class OnnxBackend(Backend):
    batch_pieces = 256  # rows are padded, and more of them differ more in length

    def __init__(self, name: str) -> None:
        config = read_config(name)
        if (found := config[EXPORT_KEY]["format"]) not in range(1, FORMAT + 1):
            raise UserError(f"{name} is an export of format {found}, not {FORMAT}. Upgrade xlmr_transfer.")
        graph = graph_file(**config[EXPORT_KEY])
        self._files = {file: model_file(name, file).absolute() for file in (graph, *_BESIDE_THE_GRAPH)}
        self._written = [(path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in self._files.values()]
        unknown = read_json(self._files["tokenizer_config.json"]).get("unk_token")
        runtime = import_extra("onnxruntime")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        try:
            self.splitter = PieceSplitter(Tokenizer.from_file(str(path := self._files["tokenizer.json"])), unknown)
            self._session = runtime.InferenceSession(
                path := self._files[graph], options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
            )
        except Exception as error:  # neither library's exceptions share another base
            raise UserError(f"cannot open {path}: {first_line(error)}. Export the model again.") from error
        self.labels, self.width = labels_in(config), self.splitter.window_width(config)
        self.calibration = config.get(CALIBRATION_KEY, UNCALIBRATED)
        self._padding = config.get("pad_token_id") or 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A session cannot be pickled, so the copy opens the files again. A new export there pickles differently."""
        return (
            OnnxBackend,
            (str(self._files["config.json"].parent),),
            {"labels": self.labels, "_written": self._written},
        )

    def split(self, sentences: Sequence[Words]) -> list[WordPieces]:
        return self.splitter.for_tagging(sentences)

    def probabilities(self, windows: Sequence[Sequence[int]]) -> np.ndarray:
        framed, is_text = self.splitter.frame(windows)
        ids, real = pad(framed, self._padding)
        logits = self._session.run(None, {"input_ids": ids, "attention_mask": real.astype(np.int64)})[0][real][is_text]
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        for file, path in self._files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / file)
