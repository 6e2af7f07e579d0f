"""The `samesense` command: picks a subcommand, and shows what the library reports."""

import io
import logging
import sys
import warnings
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from samesense import progress
from samesense.cli.endings import exit_code
from samesense.cli.terminal import note, printable, progress_bar
from samesense.errors import SamesenseWarning
from samesense.version import __version__

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
_COMMANDS = {
    "compare": "compare two texts",
    "score": "add a score to each row of a file of pairs",
    "dedupe": "mark the rows that say the same as another",
    "match": "find each row of one table in another",
    "diff": "compare two documents, sentence by sentence",
    "support": "check each claim against its source",
    "grade": "grade each answer by its reference",
    "eval": "measure models against gold scores",
    "train": "adapt a model to your own labels",
    "calibrate": 'choose the threshold for "same", or the standard for grade, from your labels',
    "serve": "run the HTTP service and its page",
    "models": "list the models",
    "data": "list, download and verify data sets and other resources",
    "reproduce": "train a paper's models and print its tables",
}


def main(argv: Sequence[str] | None = None) -> int:
    return exit_code(partial(_run, list(sys.argv[1:] if argv is None else argv)))


def _run(words: list[str]) -> int:
    arguments = _parser(words[0] if words else "").parse_args(words)
    with _reporting_to_stderr():
        status: int = import_module(f"samesense.cli.{arguments.command}").run(arguments)
        return status


class _Once(Action):
    """Stores a flag's value. argparse's own action would let a second one silently replace it."""

    _given: Any = None

    def __call__(
        self, parser: object, namespace: Namespace, values: Any, flag: object = None
    ) -> None:
        if self._given not in (None, values):
            raise ArgumentError(
                self, f"it takes one value, and got both {self._given} and {values}"
            )
        self._given = values
        setattr(namespace, self.dest, values)


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        # It may quote a file's name.
        super().error(printable(message))


def _parser(chosen: str) -> ArgumentParser:
    parser = _Parser(
        prog="samesense",
        description="How close two texts are in meaning (0-5), and what differs.",
        epilog="Exit codes: 0 done, 1 a requested check failed, 2 bad input or any other failure.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"samesense {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        # An abbreviated flag would stop working once a later flag shared its start.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            import_module(f"samesense.cli.{name}").add_arguments(command)
    return parser


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def _reporting_to_stderr() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = _NoteHandler()
    progress.log.addHandler(handler)
    progress.log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(), progress.shown_by(progress_bar):
            warnings.simplefilter("always", SamesenseWarning)
            warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
            yield
    finally:
        progress.log.removeHandler(handler)
