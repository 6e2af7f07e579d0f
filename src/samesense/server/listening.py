"""The socket, and the server that answers on it."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from samesense.errors import InputError
from samesense.server import limits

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


class _HeaderDeadline:
    """Closes a connection unless a request reaches the app in time."""

    def __init__(self, transport: asyncio.BaseTransport) -> None:
        self._transport, self._requests = transport, 0
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        """A running clock isn't set back, or a byte now and then would hold the connection."""
        if not (self._requests or self._timer):
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(limits.HEADER_SECONDS, self._transport.close)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    @contextmanager
    def lifted(self) -> Iterator[None]:
        self.stop()
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1


def _with_header_deadline(app: ASGIApp) -> tuple[ASGIApp, type[asyncio.Protocol]]:
    """uvicorn times only the silence after an answer, and has no setting for a request's headers.

    So its protocol starts our clock, in asyncio's own callbacks, and the app stops it. The two know
    a connection by its client's address.
    """
    deadlines: dict[tuple[Any, ...], _HeaderDeadline] = {}

    class TimedProtocol(HttpToolsProtocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._peer = tuple(transport.get_extra_info("peername") or ())[:2]
            self._header_deadline = deadlines[self._peer] = _HeaderDeadline(transport)
            self._header_deadline.start()

        def data_received(self, data: bytes) -> None:
            self._header_deadline.start()
            super().data_received(data)

        def connection_lost(self, exc: Exception | None) -> None:
            self._header_deadline.stop()
            if deadlines.get(self._peer) is self._header_deadline:
                del deadlines[self._peer]
            super().connection_lost(exc)

    async def timed_app(scope: Scope, receive: Receive, send: Send) -> None:
        deadline = deadlines.get(tuple(scope["client"] or ()))
        with deadline.lifted() if deadline else nullcontext():
            await app(scope, receive, send)

    return timed_app, TimedProtocol


def server_for(app: ASGIApp) -> uvicorn.Server:
    """Run it with `run(sockets=[listener])`. On a signal, it finishes what it has accepted."""
    timed_app, protocol = _with_header_deadline(app)
    config = uvicorn.Config(
        timed_app,
        http=protocol,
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
