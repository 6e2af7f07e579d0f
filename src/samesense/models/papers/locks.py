"""A lock that a forked child can still take."""

from __future__ import annotations

import os
from threading import RLock


def fork_safe_lock() -> RLock:
    """For module-level use only: the lock is registered for the life of the process."""
    lock = RLock()
    if hasattr(os, "register_at_fork"):
        # Forking waits for the lock, so that the child never inherits half-finished work.
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock
