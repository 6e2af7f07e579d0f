"""Reads off the package's public names as items under headings, and which the docs show."""

import argparse
import contextlib
import dataclasses
import inspect
import io
import json
import re
import shlex
import tomllib
import warnings
from pathlib import Path
from typing import get_args

import samesense
from samesense.cli.main import _COMMANDS, _parser, main
from samesense.jobs.diff.result import STATUSES
from samesense.jobs.match import Status
from samesense.models.registry import ENTRIES
from samesense.papers.common.tables import PaperTable, Reproduction
from samesense.results import KINDS, Verdict
from samesense.server.app import create_app
from samesense.server.guard import Metrics
from samesense.server.schemas import ERROR_CODES

ROOT = Path(__file__).parents[1]
_PROTOCOLS = {"__len__", "__contains__", "__bool__"}
# The keys under these are names of sets, features or models, and no part of the surface.
_KEYED_BY_NAME = {"sets", "losses", "models", "rows"}
_FOR_CONTRIBUTORS = {"architecture.md", "development.md"}
_WORD = re.compile(r"-*[A-Za-z_][\w-]*")
# As the docs write them.
_SPELLED = {
    "__len__": "len",
    "__contains__": "in",
    "__bool__": "bool",
    "right_text": "right_",
    "samesense_requests": "samesense_requests_total",
}
_A, _B = "The lease ends on 3 June.", "The lease ends on 4 June."


def surface(scratch):
    """`scratch` is an empty folder, and must be the working one."""
    fast = samesense.load("fast")
    found = [*_python(fast), *_commands(), *_outputs(scratch), *_service(fast), *_values(fast)]
    return {heading: list(dict.fromkeys(items)) for heading, items in found}


def documented(found):
    """The items that the docs name in code. The rest may change without notice."""
    paths = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    pages = "".join(p.read_text("utf-8") for p in paths if p.name not in _FOR_CONTRIBUTORS)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", pages, re.S))
    code = re.sub(r" # .*", "", code)  # Comments are prose.
    shown = set(_WORD.findall(code)) | set(re.findall(r"\w+", code))
    kept = {
        heading: [item for item in items if _names(heading, item) <= shown]
        for heading, items in found.items()
    }
    return {heading: items for heading, items in kept.items() if items}


def _names(heading, item):
    """What the docs must name. The names of positional arguments go with their function."""
    owner = re.fullmatch(r"(samesense[\w.]*)\(\)", heading)
    own = re.split(r"=|\(|\??:| X", re.sub("^(counter|histogram|gauge|ACTION) ", "", item))[0]
    own = _SPELLED.get(own, own.removeprefix("samesense_") if "columns" in heading else own)
    return set(_WORD.findall(f"{owner[1] if owner else ''} {own}"))


def _python(fast):
    for module in (samesense, samesense.testing):
        yield module.__name__, module.__all__
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isfunction(value):
                yield f"{full}()", _parameters(value)
            elif inspect.isclass(value):
                yield from _class(full, value)
    yield "samesense.Index()", _parameters(samesense.Index)
    yield "a loaded model", sorted(_public(fast) - _public(samesense.Model))
    yield "samesense.Model.embed()", _parameters(fast.embed)


def _class(full, kind):
    if issubclass(kind, Exception):
        bases = [base.__name__ for base in kind.__mro__[1:-3]]
        yield f"{full} derives from", bases or ["Exception"]
        return
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    members = sorted(_public(kind) - set(fields))
    yield full, [*fields, *members]
    for name in members:
        if callable(member := getattr(kind, name)) and name not in {*_PROTOCOLS, "to_dict"}:
            yield f"{full}.{name}()", _parameters(member)


def _public(value):
    return {name for name in dir(value) if not name.startswith("_") or name in _PROTOCOLS}


def _parameters(function):
    """Those that go by position make one item, since their order counts."""
    ordered, keywords = [], []
    for each in inspect.signature(function).parameters.values():
        if each.name != "self" and each.kind != each.VAR_POSITIONAL:
            spelled = each.name + ("" if each.default is each.empty else f"={each.default!r}")
            (keywords if each.kind == each.KEYWORD_ONLY else ordered).append(spelled)
    return [f"({', '.join(ordered)})", *keywords]


def _commands():
    yield "$ samesense", ["--version", *_COMMANDS]
    for name in _COMMANDS:
        yield from _flags(f"$ samesense {name}", _subcommands(_parser(name))[name])


def _subcommands(parser):
    found = [each for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
    return found[0].choices if found else {}


def _flags(heading, parser):
    if children := _subcommands(parser):
        for name, child in children.items():
            yield from _flags(f"{heading} {name}", child)
        return
    ordered, items = [], []
    for action in parser._actions[1:]:
        if not action.option_strings:
            ordered.append(action.dest.upper() + (action.nargs or ""))
        takes = 1 if action.nargs is None else action.nargs
        for flag in action.option_strings:
            unset = action.default is None or action.default is False or action.default == []
            repeats = "..." if isinstance(action, argparse._AppendAction) else ""
            items.append(flag + " X" * takes + repeats + ("" if unset else f" = {action.default}"))
        name = action.option_strings[0] if action.option_strings else action.dest.upper()
        items += [f"{name} {choice}" for choice in action.choices or ()]
    yield heading, [f"({' '.join(ordered)})", *items]


def _printed(command):
    out = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()) as err:
        assert main(shlex.split(command)) < 2, err.getvalue()
    out.seek(0)
    return out.read()


def _write_samples(scratch):
    goods = "mug lamp chair kettle rug vase clock towel shelf pan bowl desk bag cup pen hat".split()
    for name, (yes, no) in {"graded.csv": (5, 1), "binary.csv": (1, 0)}.items():
        rows = [f"I sold a red {each}.,I sold one red {each}.,{yes}" for each in goods]
        rows += [f"I sold a large {each}.,We need a small {each}.,{no}" for each in goods]
        (scratch / name).write_text("\n".join(["a,b,gold", *rows]))
    (scratch / "one.csv").write_text("text\nI sold a rug.\n")
    for name, text in {"a.txt": _A, "b.txt": _B, "blank.txt": " "}.items():
        (scratch / name).write_text(text)


def _outputs(scratch):
    _write_samples(scratch)
    for command in ("score graded.csv", "dedupe one.csv", "match one.csv one.csv"):
        name = command.split()[0]
        header = _printed(f"{command} --model fast{' --explain' * (name != 'dedupe')}").split()[0]
        yield f"columns that {name} adds", [each for each in header.split(",") if "_" in each]

    def fields(*commands):
        found = [
            path for each in commands for path in _paths(json.loads(_printed(f"{each} --json")))
        ]
        # An empty list or a null in one answer says nothing that a full one doesn't.
        return [p for p in found if not any(each.startswith((f"{p}.", f"{p}[")) for each in found)]

    yield "JSON of compare", fields(*(f'compare "{_A}" "{b}" --model fast' for b in (_B, "")))
    yield "JSON of diff", fields(*(f"diff a.txt {b}.txt --model fast" for b in ("b", "blank")))
    yield "JSON of eval", fields("eval graded.csv --model fast --model fast --ablation")
    graded = "graded.csv --model fast --same-from 4"
    yield "JSON of train", fields(f"train {graded}", "train binary.csv --model fast")
    yield "JSON of calibrate", fields(f"calibrate {graded} --precision 0.5")
    yield "JSON of models", fields("models")
    yield "JSON of data list", fields("data list ppdb")
    yield "JSON of data verify", fields("data verify ppdb")
    table = PaperTable("title", "heading", ["*"], {"row": [0.5]}, {"row": [0.5]})
    yield "JSON of reproduce", _paths(Reproduction([table], {"sopa": scratch}, [scratch]).to_dict())


def _paths(data, path=""):
    """Each field that holds no others, as in `links[].a.start`."""
    if isinstance(data, dict):
        named = path.rpartition(".")[2] in _KEYED_BY_NAME
        inner = [
            (f"{path}.{'*' if named else key}".lstrip("."), each) for key, each in data.items()
        ]
    elif isinstance(data, list) and any(isinstance(each, dict) for each in data):
        inner = [(f"{path}[]", each) for each in data]
    else:
        return [path]
    return [found for place, each in inner for found in _paths(each, place)]


def _service(fast):
    app = create_app({"fast": fast})
    described = app.openapi()
    routes = [
        f"{method.upper()} {path}" for path, each in described["paths"].items() for method in each
    ]
    unlisted = [each.path for each in app.routes if not getattr(each, "include_in_schema", True)]
    yield "HTTP routes", [*routes, *(f"GET {path}" for path in unlisted if "{" not in path)]
    schemas = described["components"]["schemas"]
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            bodies = {"takes": operation.get("requestBody"), "gives": operation["responses"]["200"]}
            for verb, body in bodies.items():
                if body:
                    schema = body["content"]["application/json"]["schema"]
                    yield (
                        f"{method.upper()} {path} {verb}",
                        _typed(schema, schemas, verb == "takes"),
                    )
    yield (
        "HTTP errors",
        [
            *_typed(schemas["Error"], schemas, False),
            *(f"{status} {code}" for status, code in ERROR_CODES.items()),
        ],
    )
    counted = [each for each in vars(Metrics()).values() if hasattr(each, "_labelnames")]
    yield "metrics", [f"{m._type} {m._name}({', '.join(m._labelnames)})" for m in counted]


def _typed(schema, schemas, is_request):
    """A body's own fields with their types. Deeper ones are pinned with the commands' JSON."""

    def resolved(each):
        return schemas[each["$ref"].rpartition("/")[2]] if "$ref" in each else each

    def kind(each):
        each = resolved(each)
        if "anyOf" in each:
            return " or ".join(map(kind, each["anyOf"]))
        if "items" in each:
            return f"[{kind(each['items'])}]"
        return (
            f"{{{', '.join(sorted(each['properties']))}}}" if "properties" in each else each["type"]
        )

    schema = resolved(schema)
    optional = set(schema["properties"]) - set(schema["required"]) if is_request else ()
    return [
        f"{name}{'?' * (name in optional)}: {kind(each)}"
        for name, each in schema["properties"].items()
    ]


def _values(fast):
    yield "verdicts", get_args(Verdict)
    yield "kinds of difference", KINDS
    yield "statuses of a match", get_args(Status)
    yield "statuses of a segment", STATUSES
    source = "".join(each.read_text("utf-8") for each in sorted(ROOT.glob("src/**/*.py")))
    # No one list holds the relations, so these are the documented ones that the code still has.
    table = (ROOT / "docs/explanations.md").read_text("utf-8").split("| `relation` |")[1]
    documented = re.findall("`([a-z ]+)`", table.split("\n\n")[0].partition("\n")[2])
    yield "relations", [each for each in documented if f'"{each}"' in source]
    with warnings.catch_warnings(record=True, action="always") as raised:
        for pair in (("", "Rain."), ("明天会下雨", "Rain."), ("On 03/04.", "On 3 April.")):
            fast.explain(*pair)
        samesense.dedupe([], model=fast, min_score=0.8)
    yield "warning codes", [each.message.code for each in raised]
    yield "models", ENTRIES
    yield "environment variables", sorted(set(re.findall(r'"(SAMESENSE_[A-Z_]+)"', source)))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield "extras", [each for each in project["optional-dependencies"] if each != "dev"]
