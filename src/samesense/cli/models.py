"""`samesense models`: what can be given to --model, and what each still needs."""

from argparse import ArgumentParser, Namespace

from samesense.cli.options import add_json_option
from samesense.cli.terminal import print_json, print_table, printable
from samesense.extras import has_extra, install_command
from samesense.models.entry import Entry, Family
from samesense.models.registry import FAMILIES, is_trained


def add_arguments(parser: ArgumentParser) -> None:
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    needs = [(entry, _needs(family, entry)) for family in FAMILIES for entry in family.entries]
    if arguments.json:
        print_json(
            [
                {"name": entry.name, "summary": entry.summary, "ready": not need, "needs": need}
                for entry, need in needs
            ]
        )
        return 0
    commands = list(dict.fromkeys(need for _, need in needs if need))
    rows = [
        (entry.name, f"needs [{commands.index(need) + 1}]" if need else "ready", entry.summary)
        for entry, need in needs
    ]
    print_table(("name", "state", "what it is"), rows, left=3)
    for number, command in enumerate(commands, 1):
        print(printable(f"[{number}] Run: {command}"))
    return 0


def _needs(family: Family, entry: Entry) -> str | None:
    """The next command to run before the model can be used."""
    if family.extra and not has_extra(family.extra):
        return install_command(family.extra)
    return None if is_trained(entry) else entry.train_command
