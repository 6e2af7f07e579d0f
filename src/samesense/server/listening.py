"""The socket, and the server that answers on it."""

import ipaddress
import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from samesense.errors import InputError

_BACKLOG = 2048
# Longer than common proxies keep a connection, or they would reuse one as we closed it.
_KEEP_ALIVE_SECONDS = 75


class Address:
    """Looked up once, so that what is checked is what is bound."""

    def __init__(self, host: str, port: int) -> None:
        try:
            found = socket.getaddrinfo(host, port, proto=socket.IPPROTO_TCP)
        except (OSError, UnicodeError):
            raise InputError(f"{host!r} is neither an IP address nor a known name.") from None
        # For localhost, IPv4 comes first: it is there even where IPv6 is off.
        first = next((each for each in found if each[0] == socket.AF_INET), found[0])
        self._family: socket.AddressFamily = first[0]
        self._place: tuple[Any, ...] = first[4]
        self.is_loopback = ipaddress.ip_address(self._place[0]).is_loopback

    def listen(self) -> socket.socket:
        try:
            listener = socket.create_server(self._place, family=self._family, backlog=_BACKLOG)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
            raise InputError(
                f"Can't listen on {self._place[0]}, port {self._place[1]}: {cause}. "
                "Give another --port or --host."
            ) from None
        # Unless the protocol is named, asyncio leaves Nagle's delay on: 40 ms for each answer.
        return socket.socket(self._family, proto=socket.IPPROTO_TCP, fileno=listener.detach())


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    """Run it with `run(sockets=[listener])`. On a signal, it finishes what it has accepted."""
    config = uvicorn.Config(
        app,
        # An address may hold users' text, so there is no access log.
        access_log=False,
        log_config=None,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)
