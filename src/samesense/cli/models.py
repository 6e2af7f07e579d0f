"""`samesense models`: what can be given to --model, and what each still needs."""

from argparse import ArgumentParser, Namespace

from samesense.cli.options import add_json_option
from samesense.cli.terminal import print_json, print_table, printable
from samesense.extras import has_extra, install_command
from samesense.models.registry import ENTRIES, is_trained, plugins


def add_arguments(parser: ArgumentParser) -> None:
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    models = [(name, entry.summary, _needs(name)) for name, entry in ENTRIES.items()]
    models += [(plugin.name, f"From {plugin.module}", None) for plugin in plugins()]
    if arguments.json:
        print_json(
            [
                {"name": name, "summary": summary, "ready": not need, "needs": need}
                for name, summary, need in models
            ]
        )
        return 0
    commands = list(dict.fromkeys(need for _, _, need in models if need))
    rows = [
        (name, f"needs [{commands.index(need) + 1}]" if need else "ready", summary)
        for name, summary, need in models
    ]
    print_table(("name", "state", "what it is"), rows, left=3)
    for number, command in enumerate(commands, 1):
        print(printable(f"[{number}] Run: {command}"))
    return 0


def _needs(name: str) -> str | None:
    """The next command to run before the model can be used."""
    entry = ENTRIES[name]
    if entry.extra and not has_extra(entry.extra):
        return install_command(entry.extra)
    return None if is_trained(name) else entry.train_command
