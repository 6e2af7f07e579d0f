import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from samesense import MissingExtraError, extras

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]


def names(requirements):
    return {re.match(r"[\w-]+", each)[0].lower().replace("_", "-") for each in requirements}


def test_every_package_of_an_extra_is_looked_for():
    providers = packages_distributions()
    for extra, wanted in PROJECT["optional-dependencies"].items():
        if extra not in ("all", "dev"):
            modules = extras._MODULES[extra].split()
            assert names(wanted) <= names(each for m in modules for each in providers[m]), extra


@pytest.mark.skipif(sys.platform == "win32", reason="Windows quotes paths in another way")
@pytest.mark.parametrize(
    ("present", "command"),
    [
        ({"pip"}, """'/my env/python' -m pip install "samesense[serve]\""""),
        (set(), """uv pip install "samesense[serve]" --python '/my env/python'"""),
    ],
)
def test_a_missing_extra_gives_the_command_for_this_environment(monkeypatch, present, command):
    monkeypatch.setattr(extras, "find_spec", lambda module: module in present or None)
    monkeypatch.setattr(sys, "executable", "/my env/python")
    with pytest.raises(MissingExtraError) as raised:
        extras.require_extra("serve", "The service")
    assert str(raised.value).endswith(f"Run: {command}")
