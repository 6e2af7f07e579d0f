import json
import subprocess
import sys

import pytest

from samesense.cli.main import _COMMANDS
from samesense.models.registry import ENTRIES


def test_help_loads_no_model_and_nothing_heavy():
    program = f"""
import contextlib, sys
from samesense.cli.main import main
for words in [[], *([command] for command in {list(_COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*words, "--help"])
heavy = "onnxruntime tokenizers torch spacy sklearn matplotlib pyarrow openpyxl".split()
print("heavy:", [name for name in heavy if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.count("usage: samesense") == len(_COMMANDS) + 1
    assert "heavy: []" in result.stdout, result.stderr


@pytest.mark.parametrize(
    "words",
    [
        (),
        ("compare", "one"),
        ("compare", "a", "b", "--model", "nope"),
        ("eval", "sts99"),
        ("data", "download"),
    ],
)
def test_bad_usage_exits_with_2_and_prints_no_data(run, words):
    outcome = run(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert "error:" in outcome.err


def test_models_lists_the_registry_and_what_each_needs(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path))
    listed = json.loads(run("models", "--json").out)
    assert {row["name"]: row["needs"] for row in listed} == {
        name: entry.train_command for name, entry in ENTRIES.items()
    }
