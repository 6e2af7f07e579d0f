import gc
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import samesense.model
from samesense.cli.main import main
from samesense.models.registry import ENTRIES

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

load_named = samesense.model._load_named
load_once = cache(load_named)
SHIPPED = {name: ENTRIES[name] for name in ("default", "fast")}


def load_shared(name, compute):
    """Loading takes longer than most tests do, so all share the shipped models' scorers."""
    if ENTRIES[name] is not SHIPPED.get(name) or compute.device == "cuda":
        return load_named(name, compute)
    model = load_once(name, compute)
    return samesense.Model(model.scorer, name, compute, model.saved)


samesense.model._load_named = load_shared


@pytest.fixture
def fresh_models(monkeypatch):
    """For a test that needs a scorer that nothing has used."""
    monkeypatch.setattr(samesense.model, "_load_named", load_named)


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
