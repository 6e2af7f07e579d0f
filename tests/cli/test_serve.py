import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

import samesense
from samesense.server import listening


@pytest.fixture
def started(monkeypatch):
    """What the command would serve. The socket stays on loopback whatever --host says."""
    seen = {}
    listen, loopback = listening.Address.listen, listening.Address("127.0.0.1", 0)
    monkeypatch.delenv("SAMESENSE_TOKEN", raising=False)
    monkeypatch.setattr(listening.Address, "listen", lambda _: listen(loopback))
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    monkeypatch.setattr(
        "samesense.server.app.create_app", lambda models, **more: seen.update(more, models=models)
    )
    return seen


def test_another_address_needs_a_token_or_an_opt_out(run, started, monkeypatch):
    words = ("serve", "--model", "fast", "--host", "0.0.0.0")
    refused = run(*words)
    assert (refused.status, started) == (2, {})
    assert "SAMESENSE_TOKEN" in refused.err and "--no-token" in refused.err
    assert run(*words, "--no-token").status == 0
    assert (started["token"], started["hosts"]) == (None, None)
    monkeypatch.setenv("SAMESENSE_TOKEN", " ")
    assert run(*words).status == 2
    monkeypatch.setenv("SAMESENSE_TOKEN", "s3cret\n")
    assert "s3cret" not in run(*words).err
    assert (started["token"], started["hosts"]) == ("s3cret", None)
    assert run(*words, "--no-token").status == 2


def test_a_folder_is_served_under_its_last_part(run, started, tmp_path):
    samesense.load("fast").save(tmp_path / "tickets")
    assert run("serve", "--model", tmp_path / "tickets", "--model", "fast").status == 0
    assert list(started["models"]) == ["tickets", "fast"]
    assert "localhost" in started["hosts"]
    clash = run("serve", "--model", "fast", "--model", tmp_path / "fast")
    assert "Two models would be served as 'fast'" in clash.err


def test_a_port_in_use_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = run("serve", "--port", taken.getsockname()[1])
    assert outcome.status == 2
    assert "Give another --port" in outcome.err


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_sigterm_finishes_what_was_accepted():
    command = [sys.executable, "-m", "samesense", "serve", "--port", "0"]
    environment = {**os.environ, "SAMESENSE_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            busy, idle = (
                http.client.HTTPConnection("127.0.0.1", port, timeout=120) for _ in range(2)
            )
            body = json.dumps({"pairs": [[f"{n} dogs bark.", "It rains."] for n in range(50)]})
            headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
            busy.request("POST", "/v1/score", body[:9], headers)
            # Once a later request is answered, the server has seen the first one's start.
            idle.request("GET", "/healthz")
            assert idle.getresponse().read()
            server.send_signal(signal.SIGTERM)
            assert idle.sock.recv(1) == b""
            time.sleep(0.3)
            busy.send(body[9:].encode())
            with closing(busy), closing(idle):
                assert len(json.load(busy.getresponse())["scores"]) == 50
            assert (server.wait(120), server.stderr.read()) == (0, "")
        finally:
            server.kill()
