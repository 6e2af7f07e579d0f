"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """Like functools.cached_property, whose lock in Python 3.11 is slow and unsafe to fork."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self._name, self.__doc__ = compute.__name__, compute.__doc__

    def __get__(self, owner: object, _: type | None = None) -> _Value:
        value = self._compute(owner)
        # This works on a frozen owner, and unlike vars() it makes no dictionary for it.
        object.__setattr__(owner, self._name, value)
        return value
