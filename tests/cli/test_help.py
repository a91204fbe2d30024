"""Flags and public names explain themselves."""

import inspect
import re

import pytest

import xlmr_transfer
from xlmr_transfer.cli.main import make_parser
from xlmr_transfer.experiments.methods.table import offered

(COMMANDS,) = (action.choices for action in make_parser()._actions if action.choices)
SENTENCE = re.compile(r"[A-Z`].* .*\.")
TAGGER_METHODS = (
    "from_pretrained save_pretrained push_to_hub probabilities tag tag_stream tag_lazily tag_words tag_corpus"
)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_flag_has_a_sentence(name):
    actions = [action for action in COMMANDS[name]._actions if action.dest != "help"]
    assert [action.dest for action in actions if not SENTENCE.fullmatch(action.help or "")] == []


def test_the_help_of_a_run_lists_its_methods(command):
    shown = " ".join(command("train", "--help")[1].split())
    assert all(
        f"method {method.name}: {method.sentence[:40]}" in shown for method in offered(xlmr_transfer.TransferConfig())
    )
    assert "method bilstm" not in shown


@pytest.mark.parametrize("name", [*xlmr_transfer.__all__, *TAGGER_METHODS.split()])
def test_a_public_name_has_an_example_and_explains_its_arguments(name):
    public = getattr(xlmr_transfer if name in xlmr_transfer.__all__ else xlmr_transfer.Tagger, name)
    explained = public.help() if hasattr(public, "help") else re.findall(r"(\w+): ", public.__doc__)
    arguments = set() if name == "UserError" else inspect.signature(public).parameters.keys() - {"self"}
    assert ">>> " in public.__doc__ and arguments <= set(explained)
