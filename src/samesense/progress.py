"""Progress of long work. The library only reports it; the command line chooses to draw it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], object]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

log = logging.getLogger("samesense")

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    """Open a piece of work; call what it yields with each amount done."""
    display = _display.get()
    return display(label, total, unit) if display else nullcontext(lambda amount: None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
