"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from samesense.compare.policy import Policy, checked_policy
from samesense.errors import InputError
from samesense.model import Model, load
from samesense.models.compute import DEVICES
from samesense.results import KINDS

_LARGEST_SEED = 2**32 - 1


def add_model_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="default",
        help="a name from `samesense models`, or a saved model's folder",
    )
    add_compute_options(parser)


def add_compute_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        type=positive_integer,
        metavar="N",
        help="how many threads score (default: one for each core that the process may use)",
    )
    parser.add_argument(
        "--device",
        choices=DEVICES,
        default="auto",
        help="where the model runs (default: the CPU, or for accurate a GPU if there is one)",
    )
    parser.add_argument(
        "--language",
        action="append",
        metavar="CODE",
        help="the texts' language, such as de or es-MX, or several with commas "
        "(default: told from each text)",
    )


def chosen_model(arguments: Namespace, name: str | None = None) -> Model:
    """The model of --model, or the named one, under --threads and --device."""
    chosen = arguments.model if name is None else name
    return load(
        chosen, threads=arguments.threads, device=arguments.device, language=arguments.language
    )


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_seed_option(parser: ArgumentParser, of_what: str) -> None:
    parser.add_argument(
        "--seed", type=_seed, default=0, metavar="N", help=f"of {of_what} (default: %(default)s)"
    )


def _seed(word: str) -> int:
    if not word.isdecimal() or int(word) > _LARGEST_SEED:
        raise ArgumentTypeError(f"give a whole number from 0 to {_LARGEST_SEED}")
    return int(word)


def positive_integer(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise ArgumentTypeError("give a whole number from 1")
    return int(word)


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


def verdict_options(arguments: Namespace) -> Policy:
    aliases: dict[str, list[str]] = {}
    for given in arguments.alias:
        name, *others = given.split("=")
        if not others:
            raise InputError(f'--alias {given!r} needs two phrases, as in "PO=purchase order".')
        aliases.setdefault(name, []).extend(others)
    kinds = [kind.strip() for given in arguments.ignore for kind in given.split(",")]
    return checked_policy(kinds, aliases)
