"""`samesense serve`: the HTTP service and its page."""

import os
import re
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from samesense.cli.options import add_compute_options, chosen_model, positive_integer
from samesense.cli.terminal import note
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.model import Model
from samesense.models.registry import ENTRIES
from samesense.server.limits import DEFAULT_QUEUE

_TOKEN_VARIABLE = "SAMESENSE_TOKEN"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"If {_TOKEN_VARIABLE} is set, clients must send it as a bearer token."
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; any but loopback needs a token (default: %(default)s)",
    )
    parser.add_argument(
        "--port", type=_port, default=8000, help="0 takes a free one (default: %(default)s)"
    )
    parser.add_argument(
        "--no-token", action="store_true", help="answer anyone who can reach the address"
    )
    parser.add_argument(
        "--queue",
        type=positive_integer,
        default=DEFAULT_QUEUE,
        metavar="N",
        help="how many small requests may wait before more get 503 (default: %(default)s)",
    )
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        help="a model's name or folder; repeat it to load several, the first being the default",
    )
    add_compute_options(parser)


def run(arguments: Namespace) -> int:
    require_extra("serve", "The service")
    from samesense.server.app import create_app
    from samesense.server.listening import Address, server_for, url_of

    token, address = _token(arguments), Address(arguments.host, arguments.port)
    unguarded = token is None and not arguments.no_token
    if unguarded and not address.is_loopback:
        raise InputError(
            f"Other machines can reach {arguments.host}. Set {_TOKEN_VARIABLE} to a secret that "
            "clients must send, or give --no-token to answer anyone."
        )
    hosts = {"localhost", arguments.host.lower()} if unguarded else None
    with address.listen() as listener:
        models = _loaded(arguments)
        server = server_for(create_app(models, token=token, hosts=hosts, queue=arguments.queue))
        # uvicorn repeats the signal once it has finished, and that orderly stop is no failure.
        signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
        note(f"Serving {', '.join(models)} at {url_of(listener)} (Ctrl-C stops it)")
        server.run(sockets=[listener])
    return 0


def _token(arguments: Namespace) -> str | None:
    # Not a flag, since a command line is visible to the machine's other users.
    token = os.environ.get(_TOKEN_VARIABLE, "").strip()
    if token and arguments.no_token:
        raise InputError(f"--no-token is given, but {_TOKEN_VARIABLE} is set. Drop one of them.")
    if not re.fullmatch("[!-~]*", token):
        raise InputError(f"{_TOKEN_VARIABLE} may hold only ASCII letters, digits and punctuation.")
    return token or None


def _loaded(arguments: Namespace) -> dict[str, Model]:
    models: dict[str, Model] = {}
    for given in dict.fromkeys(arguments.model or ["default"]):
        # Clients know a folder by its last part, and learn nothing of the server's paths.
        name = given if given in ENTRIES else Path(os.path.normpath(Path(given).absolute())).name
        if name in models:
            raise InputError(f"Two models would be served as {name!r}. Rename one's folder.")
        models[name] = chosen_model(arguments, given)
        # The word lists load on first use, which no client should wait for.
        models[name].explain("The shop opens at 9 am.", "Two stores were not open on Monday.")
    return models


def _port(word: str) -> int:
    if not word.isdecimal() or int(word) > 65535:
        raise ArgumentTypeError("give a number from 0 to 65535")
    return int(word)
