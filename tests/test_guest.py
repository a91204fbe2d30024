"""Called from Python, the library leaves its host as it found it. Each test needs a process that is still untouched."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from tests.promises.stored import MODELS, TEXTS
from xlmr_transfer import Tagger

STORED = Path(__file__).parent / "promises" / "version_1"

NOTEBOOK = """
import ctypes, logging, os, random, sys
import accelerate, numpy, sklearn.linear_model, torch, transformers  # what importing these does is their own affair
from tests.tiny import tiny_settings

arguments = transformers.TrainingArguments(sys.argv[2], bf16=True, use_cpu=True, max_steps=1, save_strategy="no")
model = transformers.AutoModelForTokenClassification.from_pretrained(sys.argv[1])
transformers.Trainer(model, arguments, train_dataset=[{"input_ids": [5], "labels": [0]}]).train()

def host():
    return {
        "environment": dict(os.environ),
        "random": [random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()],
        "logging": [logging.root.level, logging.root.handlers[:], transformers.logging.get_verbosity()],
        "threads": torch.get_num_threads(),
        "accelerate": dict(accelerate.state.AcceleratorState._shared_state),
    }

before, opened = host(), []
sys.addaudithook(lambda event, details: event == "ctypes.dlsym" and opened.append(details[1]))
from xlmr_transfer import Tagger, TransferConfig, transfer

run = transfer(TransferConfig(**tiny_settings(sys.argv[1], sys.argv[2], donor_epochs=1)))
Tagger.from_pretrained(run.best).tag("Anna")
changed = {name: (before[name], value) for name, value in host().items() if value != before[name]}
assert not changed and "mallopt" not in opened, changed
assert accelerate.Accelerator().mixed_precision == "bf16" and run.results.environment["threads"] == int(sys.argv[3])
"""

LIGHT = """
import sys
from xlmr_transfer import Tagger
from xlmr_transfer.cli.main import main

assert Tagger.from_pretrained(sys.argv[1]).tag(sys.argv[2])
main(["tag", sys.argv[1]])
assert not {"torch", "transformers", "accelerate", "datasets"} & sys.modules.keys()
"""


def python(program, *arguments, **environment):
    environment |= {name: value for name, value in os.environ.items() if not name.endswith(("CAPACITY", "THREADS"))}
    command, root = [sys.executable, "-c", program, *map(str, arguments)], Path(__file__).parents[1]
    done = subprocess.run(command, cwd=root, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_run_after_a_bfloat16_trainer_uses_all_cores_and_changes_nothing(tiny_encoder, tmp_path):
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    python(NOTEBOOK, tiny_encoder, tmp_path, cores, ACCELERATE_MIXED_PRECISION="no", OMP_NUM_THREADS="1")


def test_an_export_tags_without_the_training_libraries():
    python(LIGHT, STORED / "export", " ".join(TEXTS))


@pytest.mark.parametrize("model", MODELS)
def test_a_used_tagger_can_be_pickled_and_copied(model):
    tagger, text = Tagger.from_pretrained(STORED / model), " ".join(TEXTS)
    entities = tagger.tag(text)
    assert pickle.loads(pickle.dumps(tagger)).tag(text) == copy.deepcopy(tagger).tag(text) == entities != []
