"""Locks that a fork waits for, so that the child finds what they guard whole and unlocked.

A fork takes them in no fixed order, so never take one while holding another.
"""

import os
import threading
import weakref

_REGISTER = threading.Lock()
_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_held: "list[threading.RLock]" = []


def fork_safe_lock() -> "threading.RLock":
    lock = threading.RLock()
    with _REGISTER:
        _locks.add(lock)
    return lock


def _hold_locks() -> None:
    _REGISTER.acquire()
    _held.extend(_locks)
    for lock in _held:
        lock.acquire()


def _release_locks() -> None:
    while _held:
        _held.pop().release()
    _REGISTER.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_hold_locks, after_in_parent=_release_locks, after_in_child=_release_locks
    )
