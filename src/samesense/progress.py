"""Progress of long work. The library only reports it; the command line chooses to draw it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Advance = Callable[[int], object]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

_Item = TypeVar("_Item")

log = logging.getLogger("samesense")

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(label: str, total: int | None, unit: str) -> AbstractContextManager[Advance]:
    """Open a piece of work; call what it yields with each amount done."""
    display = _display.get()
    return display(label, total, unit) if display else nullcontext(lambda amount: None)


def in_batches(
    label: str, items: Sequence[_Item], size: int, unit: str
) -> Iterator[Sequence[_Item]]:
    """The items, `size` at a time, as one task. A batch is done when the next is asked for."""
    with task(label, len(items), unit) as advance:
        for start in range(0, len(items), size):
            yield (batch := items[start : start + size])
            advance(len(batch))


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
