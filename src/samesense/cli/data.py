"""`samesense data`: list, download and verify what lives outside the package."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from samesense.cli.options import add_json_option
from samesense.cli.terminal import note, print_json, print_table, printable
from samesense.errors import InputError
from samesense.resources.datasets import data_sets
from samesense.resources.download import readable_size
from samesense.resources.locations import home
from samesense.resources.papers import PAPER_RESOURCES
from samesense.resources.resource import Resource


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "download", "verify"))
    parser.add_argument("names", nargs="*", metavar="NAME", help="names from the list, or `all`")
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    if arguments.action == "download" and not arguments.names:
        raise InputError("Name what to download, or say `all`. `samesense data` lists the names.")
    resources = _chosen(arguments.names)
    if arguments.action == "verify":
        return _verify(resources, arguments)
    if arguments.action == "download":
        for resource in resources:
            resource.fetch()
    _list(resources, arguments.json)
    return 0


def _chosen(names: Sequence[str]) -> list[Resource]:
    every: list[Resource] = [*data_sets(), *PAPER_RESOURCES]
    known = {resource.name: resource for resource in every}
    for name in names:
        if name != "all" and name not in known:
            raise InputError(f"There is no resource {name!r}. The names are: {', '.join(known)}.")
    return every if not names or "all" in names else [known[name] for name in names]


def _list(resources: Sequence[Resource], as_json: bool) -> None:
    located = [(resource, resource.location()) for resource in resources]
    if as_json:
        print_json(
            [
                {"name": r.name, "summary": r.summary, "bytes": r.size, "path": at and str(at)}
                for r, at in located
            ]
        )
        return
    rows = [
        (r.name, "present" if at else "absent", readable_size(r.size), r.summary)
        for r, at in located
    ]
    print_table(("name", "state", "download", "what it is"), rows, left=4)
    note(f"Downloads are kept in {home()}")


def _verify(resources: Sequence[Resource], arguments: Namespace) -> int:
    """Fails if anything is damaged, or if something asked for by name is absent."""
    results = []
    for resource in resources:
        problems = resource.problems()
        state = "damaged" if problems else "sound" if resource.location() else "absent"
        results.append((resource.name, state, problems))
    if arguments.json:
        print_json([{"name": n, "state": s, "problems": p} for n, s, p in results])
    else:
        print_table(("name", "state"), [(name, state) for name, state, _ in results], left=2)
        for problem in (problem for _, _, problems in results for problem in problems):
            print(printable(problem))
    failing = {"damaged", "absent"} if arguments.names else {"damaged"}
    return int(any(state in failing for _, state, _ in results))
