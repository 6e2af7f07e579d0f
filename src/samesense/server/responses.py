"""JSON answers, and the one shape that every error has."""

import json
from collections.abc import Mapping

from starlette.responses import Response

ERROR_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "wrong_host",
    404: "not_found",
    405: "wrong_method",
    408: "timeout",
    413: "too_large",
    415: "not_json",
    422: "invalid_request",
    500: "internal_error",
    503: "overloaded",
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def encoded(data: object) -> bytes:
    # ASCII escapes, since JSON can bring half a surrogate pair, which UTF-8 can't send back.
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode("ascii")


def json_response(body: bytes) -> Response:
    return Response(body, media_type="application/json")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    body = encoded({"error": {"code": ERROR_CODES.get(status, "error"), "message": message}})
    all_headers = {**_HEADERS.get(status, {}), **(headers or {})}
    return Response(body, status, all_headers, media_type="application/json")
