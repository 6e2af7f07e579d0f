"""Starting a Ray cluster that keeps to this machine, or joining the user's."""

import logging
import os
import secrets
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

from samesense.errors import InputError, SamesenseError
from samesense.models.compute import allowed_cores

# Ray reads these as it is imported, and its processes inherit them.
_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"}
# Despite the name, it holds on Linux too. Ray then listens on loopback, and doesn't look for its
# own address by way of a public DNS server's.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Only texts in transit pass through the store, and Ray would reserve a third of all memory.
_STORE_BYTES = 256 << 20
_CONNECT_SECONDS = 10


@contextmanager
def cluster(address: str | None, *, cores: int | None = None) -> Iterator[None]:
    """Join the cluster at `address`, or else run a private one. Call it before importing Ray."""
    settings = dict(_NO_REPORTS)
    if address is None:
        settings |= _LOOPBACK_ONLY | {
            # Ray's workers would give way to every other program on the machine.
            "RAY_worker_niceness": "0",
            # Without a token, any user of this machine could run code on the cluster.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
        }
    elif address != "auto":
        _check_reachable(address)
    with patch.dict(os.environ, settings):
        import ray

        try:
            with _keeping_our_sigterm_handler():
                if address is None:
                    _start(cores or allowed_cores())
                else:
                    _join(address)
            yield
        finally:
            ray.shutdown()


def _start(cores: int) -> None:
    import ray

    # Even with the dashboard and usage reports off, Ray starts the dashboard's process, which asks
    # the clouds' metadata addresses where it is (in `UsageStatsHead.run`).
    # Nothing public prevents that, so the process isn't started. This is our one use of Ray's
    # insides. If Ray renames the method, the patch raises before any process starts.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=cores,
            resources={"TPU": 0},  # Describing a TPU would ask a metadata address too.
            object_store_memory=max(_STORE_BYTES, cores * _STORE_BYTES // 8),
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise SamesenseError(f"Couldn't join the Ray cluster at {address}: {error}") from error


def _check_reachable(address: str) -> None:
    """Ray would keep trying for minutes."""
    try:
        place = urlsplit(f"//{address}")
        host, port = place.hostname, place.port
    except ValueError:
        host = port = None
    if not (host and port) or place.path:
        raise InputError(
            f"--address is {address!r}. Give the head node's HOST:PORT, such as head:6379, or "
            "auto. Ray Data can't use a ray:// or http:// address."
        )
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"No Ray cluster answers at {address}: {error}.") from None


@contextmanager
def _keeping_our_sigterm_handler() -> Iterator[None]:
    ours = signal.getsignal(signal.SIGTERM)
    yield
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, ours)
