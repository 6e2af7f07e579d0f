import gc
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
import shared_models
from hypothesis import settings

from samesense.cli.main import main

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

shared_models.start()


@pytest.fixture
def fresh_models():
    """For a test that needs a model that nothing has used."""
    shared_models.stop()
    yield
    shared_models.start()


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the collector from walking, again and again, the million objects that imports make."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def test_home(tmp_path_factory):
    """Keep tests out of the user's own folder, and point them at the public data if it is here."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESENSE_HOME", str(home))
        if "SAMESENSE_DATA" not in os.environ and (SHARED / "data").is_dir():
            patch.setenv("SAMESENSE_DATA", str(SHARED / "data"))
        yield home


@pytest.fixture
def public_data(request):
    folder = Path(os.environ.get("SAMESENSE_DATA", SHARED / "data"))
    if not (folder / "sts").is_dir():
        pytest.skip(f"{request.node.nodeid} needs the public data: set SAMESENSE_DATA")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd):
    """Run the command in this process."""

    def run_command(*words):
        capfd.readouterr()
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run_command
