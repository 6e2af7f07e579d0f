"""What every request passes first: host, token, size, and a count of the answer."""

import asyncio
import hmac
import ipaddress
import time
import traceback
from collections.abc import Collection
from urllib.parse import urlsplit

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samesense.progress import log
from samesense.server import limits
from samesense.server.schemas import error_response

_POSTED = ("/v1/score", "/v1/explain", "/v1/diff")
_ROUTES = (*_POSTED, "/v1/models", "/healthz", "/metrics")
_OPEN = ("/", "/healthz", "/openapi.json")
# So much of each body is outside the shared allowance, which large ones may have used up.
_FREE_BYTES = 16_384
# The status that nginx made usual for a client that left before its answer.
_CLIENT_LEFT = 499
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Metrics:
    """What the service counts. No label is ever taken from a request's own text."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "samesense_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "samesense_request_seconds",
            "Time taken by successful requests.",
            ["route"],
            buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
            registry=registry,
        )
        self.batch_pairs = Histogram(
            "samesense_batch_pairs",
            "Pairs handed to a model together.",
            ["model"],
            buckets=(1, 2, 4, 8, 16, 64, 256),
            registry=registry,
        )
        self.queued = Gauge(
            "samesense_queued_requests", "Requests waiting or in work.", ["lane"], registry=registry
        )


class Guard:
    """With `hosts`, only requests addressed to loopback or to one of those names are answered."""

    def __init__(
        self, app: ASGIApp, *, token: str | None, hosts: Collection[str] | None, metrics: Metrics
    ) -> None:
        self._app, self._token, self._hosts, self._metrics = app, token, hosts, metrics
        self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), _CLIENT_LEFT

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        route = scope["path"] if scope["path"] in _ROUTES else "other"
        try:
            await self._admit(scope, receive, sending)
        except HTTPException as refusal:
            await error_response(refusal.status_code, refusal.detail)(scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as error:
            # An exception's message may quote the user's text, so only its kind and place are told.
            place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
            log.error("error: %s failed with %s at:\n%s", route, type(error).__name__, place)
            if status == _CLIENT_LEFT:
                message = "The service failed on this request. Its log says where."
                await error_response(500, message)(scope, receive, sending)
        self._metrics.requests.labels(route, status).inc()
        if status == 200:
            self._metrics.seconds.labels(route).observe(time.perf_counter() - start)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        self._check_host(headers.get("host", ""))
        if path not in _OPEN and not path.startswith("/page/"):
            self._check_token(headers.get("authorization", ""))
        if scope["method"] != "POST" or path not in _POSTED:
            await self._app(scope, receive, send)
            return
        declared = headers.get("content-length", "")
        _check_size(int(declared) if declared.isdecimal() else 0)
        # Another site's page can post any other type without the browser asking us first.
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "Send JSON, with the header Content-Type: application/json.")
        await self._with_whole_body(scope, receive, send)

    def _check_host(self, header: str) -> None:
        """A web page can reach loopback by pointing its own name there (DNS rebinding)."""
        if self._hosts is None:
            return
        try:
            name = (urlsplit(f"//{header}").hostname or "").removesuffix(".")
            if name in self._hosts or ipaddress.ip_address(name).is_loopback:
                return
        except ValueError:
            pass
        raise HTTPException(
            403,
            "This service answers only as localhost. To reach it by another name, as through a "
            "proxy, start it with SAMESENSE_TOKEN set, or with --no-token.",
        )

    def _check_token(self, header: str) -> None:
        if self._token is None:
            return
        scheme, _, given = header.partition(" ")
        matches = hmac.compare_digest(given.strip().encode(), self._token.encode())
        if scheme.lower() != "bearer" or not matches:
            raise HTTPException(401, "Give the token in the header Authorization: Bearer TOKEN.")

    async def _with_whole_body(self, scope: Scope, receive: Receive, send: Send) -> None:
        body, held, more = bytearray(), 0, True
        try:
            try:
                async with asyncio.timeout(limits.BODY_SECONDS):
                    while more:
                        message = await receive()
                        if message["type"] == "http.disconnect":
                            raise ClientDisconnect
                        body += message.get("body", b"")
                        more = message.get("more_body", False)
                        _check_size(len(body))
                        added = max(len(body) - _FREE_BYTES, 0) - held
                        if self._held_bytes + added > limits.MAX_HELD_BYTES:
                            raise HTTPException(503, "Too many large requests. Try again soon.")
                        self._held_bytes, held = self._held_bytes + added, held + added
            except TimeoutError:
                raise HTTPException(
                    408, f"The body didn't arrive within {limits.BODY_SECONDS} seconds."
                ) from None
            unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]
            body.clear()

            async def replaying() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, replaying, send)
        finally:
            self._held_bytes -= held


def _check_size(size: int) -> None:
    if size > limits.MAX_BODY_BYTES:
        raise HTTPException(
            413, f"The body is over the limit of {limits.MAX_BODY_BYTES:,} bytes. Send it in parts."
        )
