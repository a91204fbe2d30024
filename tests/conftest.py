import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("XLMR_TRANSFER_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()


@pytest.fixture(autouse=True)
def no_published_data(monkeypatch, tmp_path):
    """No test downloads a corpus by accident, or touches the user's cache of them."""
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(tmp_path / "no-data"))
    monkeypatch.setenv("XLMR_TRANSFER_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "no-cache"))


@pytest.fixture(scope="session", autouse=True)
def any_cpu_alike():
    """Tests compare figures that bfloat16 would round, and the default takes it where a CPU has it."""
    import torch

    with pytest.MonkeyPatch.context() as patch:
        capabilities = {**torch.cpu.get_capabilities(), "avx512_bf16": False}
        patch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
        yield


@pytest.fixture
def real_data(no_published_data, monkeypatch):
    if not DATA.is_dir():
        pytest.skip("needs the published corpora: set XLMR_TRANSFER_DATA to their folder")
    monkeypatch.setenv("XLMR_TRANSFER_DATA", str(DATA))
    return DATA


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained encoder."""
    from tests.tiny import save_tiny_encoder

    return save_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_run(tiny_encoder, tmp_path_factory):
    """A finished transfer run, to read and not to change. `tiny_run.best` knows the starter's Polish names."""
    from tests.tiny import tiny_settings
    from xlmr_transfer import TransferConfig, transfer

    return transfer(TransferConfig(**tiny_settings(tiny_encoder, tmp_path_factory.mktemp("run"), arm="wechsel")))


@pytest.fixture
def command(capsys):
    """Runs `xlmr-transfer` in this process, and returns its exit status, output and error output."""
    from xlmr_transfer.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
            status = 0
        except SystemExit as exit_:
            status = exit_.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def lookup_model(tmp_path_factory):
    """The folder of a tagger that knows the names of `tests.lookup`."""
    from tests.lookup import lookup_network

    lookup_network().save(folder := tmp_path_factory.mktemp("lookup"))
    return folder
