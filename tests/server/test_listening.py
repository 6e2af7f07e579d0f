"""Connections whose headers never finish are closed, and no others."""

import http.client
import time
from contextlib import closing

import pytest

from samesense.server import limits

DEADLINE = 0.4
UNFINISHED = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nX-Slow: "


@pytest.fixture
def connection(serve, monkeypatch):
    client = serve()
    assert client.get("/healthz").ok
    monkeypatch.setattr(limits, "HEADER_SECONDS", DEADLINE)
    with closing(http.client.HTTPConnection("127.0.0.1", client.port, timeout=20)) as opened:
        opened.connect()
        # Or a closed connection would be replaced, unnoticed.
        opened.auto_open = False
        yield opened


def status_of_health(connection):
    connection.request("GET", "/healthz")
    with connection.getresponse() as response:
        response.read()
        return response.status


@pytest.mark.parametrize("sent", [b"", UNFINISHED])
def test_a_silent_connection_is_closed(connection, sent):
    connection.sock.sendall(sent)
    assert connection.sock.recv(1) == b""


def test_a_trickle_of_headers_is_closed_on_a_later_request_too(connection):
    assert status_of_health(connection) == 200
    connection.sock.sendall(UNFINISHED)
    with pytest.raises(ConnectionError):
        for _ in range(400):
            time.sleep(DEADLINE / 8)
            connection.sock.sendall(b"x")


def test_a_slow_body_slow_work_and_a_pause_between_requests_are_let_be(connection, gated):
    body = b'{"pairs": [["wait", "b"]]}'
    headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
    connection.request("POST", "/v1/score", body[:5], headers)
    time.sleep(DEADLINE * 1.2)
    connection.send(body[5:])
    assert gated.waiting.wait(20)
    time.sleep(DEADLINE * 1.2)
    gated.go.set()
    assert b"scores" in connection.getresponse().read()
    time.sleep(DEADLINE * 1.2)
    assert status_of_health(connection) == 200
