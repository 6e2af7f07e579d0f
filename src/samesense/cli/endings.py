"""How a command ends: signals, errors and unwritable streams, as messages and exit codes."""

import errno
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from samesense.atomic import NO_ROOM
from samesense.cli.terminal import note
from samesense.errors import SamesenseError

_FAILED = 2
# A shell reports a program ended by a signal as 128 and the signal's number.
_SIGNALLED, _INTERRUPTED, _PIPE_CLOSED = 128, 130, 141


class _Stopped(SystemExit):
    """A signal asked the process to end."""


def exit_code(command: Callable[[], int]) -> int:
    """Run a command, and say on stderr why it failed if it does."""
    _replace_closed_streams()
    try:
        with _unwinding_on_signals():
            status = command()
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _ending(_INTERRUPTED, "interrupted")
    except _Stopped as stop:
        return _ending(int(stop.code or 0), "terminated")
    except SamesenseError as error:
        return _ending(_FAILED, f"error: {error}")
    except OSError as error:
        # Windows reports a write to a closed pipe as an invalid argument.
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            return _PIPE_CLOSED
        return _ending(_FAILED, f"error: {_described(error)}")
    except MemoryError:
        return _ending(_FAILED, "error: Out of memory. Split the input, or allow more memory.")
    except Exception:
        # Python's own code for a crash is 1, which here says that the texts differ.
        return _ending(_FAILED, f"internal error. Please report it.\n{traceback.format_exc()}")
    finally:
        _drop_unwritable_output()


def _ending(status: int, message: str) -> int:
    with suppress(OSError):
        note(f"samesense: {message}")
    return status


def _described(error: OSError) -> str:
    if error.errno in NO_ROOM:
        return (
            f"Can't write {error.filename or 'the output'}: {error.strerror}. "
            "Make room for it, and for temporary files."
        )
    if not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."


def _replace_closed_streams() -> None:
    """A process may be started without them, as by `2>&-`."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, complain, and change the exit code to 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """As on Ctrl-C, so that no partial file is left behind."""

    def stop(number: int, _: object) -> NoReturn:
        raise _Stopped(_SIGNALLED + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    # Under nohup, a hang-up is ignored and must stay so.
    previous = {n: signal.signal(n, stop) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
