"""The docs' examples run and print what is shown, and their links lead somewhere.

A block that isn't meant to run is marked `text`.
"""

import gzip
import io
import json
import re
import shlex
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from doc_samples import ROOT, write_samples
from serving import running

import samesense
from samesense.cli.main import _parser

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
VARIABLES = {"$expected": "Refunds take 5 days.", "$actual": "Refunds take five days."}
# Processors round the int8 network differently, which moves a score by about this much.
ROUNDING = 0.05
# These download, take minutes or never end. Their own tests run them; here their flags are parsed.
ONLY_PARSED = re.compile(
    r"^(reproduce|serve|data download|eval sts)|--engine ray|--model (aligner|sopa|samsung)|--full"
)
# All that the recipes use of tools that we don't depend on. Where one is installed, it is used.
OTHERS_CLASSES = {
    "deepeval.metrics": {"BaseMetric": object},
    "deepeval.test_case": {"LLMTestCase": SimpleNamespace},
    "langchain_core.caches": {"BaseCache": object},
}


def blocks(*languages):
    return [
        pytest.param(code, id=f"{name}-{number}")
        for name, path in PAGES.items()
        for number, (language, code) in enumerate(
            re.findall(r"^```(\w*)\n(.*?)^```", path.read_text("utf-8"), re.S | re.M), 1
        )
        if language in languages
    ]


@pytest.fixture
def beside_the_samples(tmp_path, monkeypatch):
    write_samples(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SAMESENSE_DATA", raising=False)
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path / "home"))


@pytest.fixture
def shell(run, monkeypatch, beside_the_samples):
    """Run a line as a shell would, but in this process. Gives what it prints."""

    def run_line(line):
        words = [VARIABLES.get(word, word) for word in shlex.split(line, comments=True)]
        if words[:2] == ["gzip", "-dc"] and words[3] == "|":
            unpacked = gzip.decompress(Path(words[2]).read_bytes())
            monkeypatch.setattr(
                "sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(unpacked)))
            )
            words = words[4:]
        program, *words = words
        if program != "samesense":
            return OTHER_PROGRAMS[program](words)
        redirected = words[-2:-1] == [">"]
        words = words[:-2] if redirected else words
        arguments = _parser(words[0]).parse_args(words)
        if ONLY_PARSED.search(" ".join(words)):
            return None
        outcome = run(*words)
        assert outcome.status == 0, outcome.err
        named = [vars(arguments).get(name) for name in ("output", "html", "plot")]
        written = [Path(each) for each in named if each not in (None, "-")]
        assert all(each.exists() for each in written)
        assert written or outcome.out
        return outcome.out

    return run_line


def check_make(targets):
    rules = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.M)
    assert set(targets) <= set(rules)


def check_pip(words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    named = ",".join(re.findall(r"\[(.*?)]", " ".join(words))).split(",")
    assert words[0] == "install"
    assert set(named) <= {"", *project["optional-dependencies"]}


def run_curl(words):
    path = re.search(r"http://127\.0\.0\.1:8000(\S*)", " ".join(words))[1]
    body = json.loads(words[words.index("-d") + 1]) if "-d" in words else None
    with running({"fast": samesense.load("fast")}) as server, requests.Session() as session:
        session.trust_env = False  # No proxy.
        answer = session.request(
            "POST" if body else "GET", server.url + path, json=body, timeout=60
        )
    assert answer.status_code == 200
    return answer.text


OTHER_PROGRAMS = {"make": check_make, "pip": check_pip, "curl": run_curl}


def words_and_scores(output):
    parts = re.split(r"(?<=score )(\d\.\d+)", output.strip())
    return parts[::2], [float(score) for score in parts[1::2]]


def test_every_block_says_what_it_is():
    assert not blocks("", "bash", "shell", "py", "pycon"), "Mark it python, sh, console or text."


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs(code, beside_the_samples, monkeypatch):
    for name, members in OTHERS_CLASSES.items():
        if not find_spec(name.partition(".")[0]):
            monkeypatch.setitem(sys.modules, name, SimpleNamespace(**members))
    exec(code, {})


@pytest.mark.parametrize("script", blocks("sh"))
def test_commands_run(script, shell):
    for line in script.replace("\\\n", "").splitlines():
        if line.strip() and not line.startswith("#"):
            shell(line)


@pytest.mark.parametrize("session", blocks("console"))
def test_commands_print_what_is_shown(session, shell):
    before, *steps = re.split(r"^\$ ", session, flags=re.M)
    assert not before, "A console block starts with $. Commands alone go in an sh block."
    for step in steps:
        line, _, shown = step.partition("\n")
        printed = shell(line)
        (words, scores), (shown_words, shown_scores) = map(words_and_scores, (printed, shown))
        assert words == shown_words, printed
        assert scores == pytest.approx(shown_scores, abs=ROUNDING), printed


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_a_file_and_a_heading(name):
    page = PAGES[name]
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
