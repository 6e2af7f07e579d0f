"""The docs' Python examples and the recipes' commands run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = {
    f"{name}-{number}": code
    for name, path in PAGES.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.S))
}
RECIPE_COMMANDS = re.findall(r"```sh\n(.*?)```", PAGES["recipes.md"].read_text("utf-8"), re.S)


@pytest.fixture
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "recipes", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(name, beside_the_samples):
    exec(EXAMPLES[name], {})


@pytest.mark.parametrize("commands", RECIPE_COMMANDS, ids=lambda commands: commands.split()[1])
def test_a_recipes_commands_run(commands, run, beside_the_samples):
    for command in commands.splitlines():
        program, *words = shlex.split(command)
        outcome = run(*words)
        assert (program, outcome.status) == ("samesense", 0), outcome.err
        if words[-2] in ("-o", "--html"):
            assert Path(words[-1]).exists()


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_a_file_and_a_heading(name):
    page = PAGES[name]
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
