"""The options of every command that gives a verdict."""

from argparse import ArgumentParser, Namespace

from samesense.errors import InputError
from samesense.models.options import VerdictOptions, checked_options
from samesense.results import KINDS


def add_verdict_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="KIND",
        help=f"overlook one kind of difference, or several with commas: {', '.join(KINDS)}",
    )
    parser.add_argument(
        "--alias",
        action="append",
        default=[],
        metavar="X=Y",
        help='treat two phrases as one, as in "PO=purchase order"; may be repeated',
    )


def verdict_options(arguments: Namespace) -> VerdictOptions:
    aliases: dict[str, list[str]] = {}
    for given in arguments.alias:
        name, *others = given.split("=")
        if not others:
            raise InputError(f'--alias {given!r} needs two phrases, as in "PO=purchase order".')
        aliases.setdefault(name, []).extend(others)
    kinds = [kind.strip() for given in arguments.ignore for kind in given.split(",")]
    return checked_options(kinds, aliases)
