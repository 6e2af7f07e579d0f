"""The `samesense` command: picks a subcommand, and turns errors into messages and exit codes."""

import io
import logging
import os
import signal
import sys
import threading
import warnings
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from samesense import progress
from samesense.cli.terminal import note, progress_bar
from samesense.errors import SamesenseError, SamesenseWarning
from samesense.version import __version__

# Each is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
_COMMANDS = {
    "compare": "compare two texts",
    "score": "add a score to each row of a file of pairs",
    "dedupe": "mark the rows that say the same as another",
    "match": "find each row of one table in another",
    "diff": "compare two documents, sentence by sentence",
    "eval": "measure models against gold scores",
    "train": "adapt a model to your own labels",
    "calibrate": 'choose the threshold for "same" from your own labels',
    "serve": "run the HTTP service and its page",
    "models": "list the models",
    "data": "list, download and verify data sets and other resources",
    "reproduce": "train a paper's models and print its tables",
}
_BAD_INPUT = 2
# What a shell reports for a program ended by SIGINT, SIGPIPE and SIGTERM.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words[0] if words else "").parse_args(words)
    try:
        with _reporting_to_stderr(), _cleaning_up_when_terminated():
            status: int = import_module(f"samesense.cli.{arguments.command}").run(arguments)
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        # Python would otherwise complain again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (SamesenseError, OSError) as error:
        note(f"samesense: error: {error}")
        return _BAD_INPUT
    except KeyboardInterrupt:
        note("samesense: interrupted")
        return _INTERRUPTED


def _parser(chosen: str) -> ArgumentParser:
    parser = ArgumentParser(
        prog="samesense",
        description="How close two English texts are in meaning (0-5), and what differs.",
        epilog="Exit codes: 0 done, 1 a requested check failed, 2 bad input or usage.",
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


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    """Unwind on SIGTERM, as on Ctrl-C, so that no partial file is left behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
