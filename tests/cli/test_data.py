"""`samesense data`, against a server on this machine."""

import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from samesense.resources import datasets

CONTENT = b"premise,hypothesis\n" * 9000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.requests <= self.server.failures:
            self.send_response(self.server.failing_status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(CONTENT[:100])
            return
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(max(len(CONTENT), len(self.server.body))))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.status, server.body, server.requests = 200, CONTENT, 0
    server.failures = 0
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/dev.csv"
    file = datasets.DataFile("snli/dev.csv", url, len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setattr(datasets, "_files", lambda: {file.name: file})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAMESENSE_DATA", str(tmp_path / "own"))
    server.target = file.download_path
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_is_announced_listed_verified_and_not_repeated(run, server):
    assert json.loads(run("data", "list", "snli", "--json").out)[0]["path"] is None
    assert run("data", "verify", "snli").status == 1
    assert "Downloading snli/dev.csv (0.2 MB)" in run("data", "download", "snli").err
    assert server.target.read_bytes() == CONTENT
    assert json.loads(run("data", "download", "snli", "--json").out)[0]["path"] == str(
        server.target.parent
    )
    assert run("data", "verify", "snli").status == 0
    assert server.requests == 1


@pytest.mark.parametrize(
    ("status", "body"),
    [(404, b""), (200, CONTENT[:100]), (200, CONTENT.upper()), (200, CONTENT + b"more")],
    ids=["refused", "cut short", "altered", "too long"],
)
def test_a_failed_download_leaves_nothing_and_says_where_to_put_the_file(run, server, status, body):
    server.status, server.body = status, body
    outcome = run("data", "download", "snli")
    assert outcome.status == 2
    assert f"by hand and save it as {server.target}" in outcome.err
    assert not list(server.target.parent.iterdir())


@pytest.mark.parametrize("status", [503, 200], ids=["busy", "cut short"])
def test_a_download_is_tried_again(run, server, status, tmp_path):
    server.failures, server.failing_status = 2, status
    outcome = run("data", "download", "snli")
    assert (outcome.status, server.requests, server.target.read_bytes()) == (0, 3, CONTENT)
    assert outcome.err.count("Downloading") == 1
    assert list(server.target.parent.iterdir()) == [server.target]
    (tmp_path / "plain").touch()
    assert server.target.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_damaged_download_is_found_and_fetched_again(run, server):
    run("data", "download", "snli")
    server.target.write_bytes(b"damaged")
    outcome = run("data", "verify", "snli")
    assert (outcome.status, "fails its checksum" in outcome.out) == (1, True)
    run("data", "download", "snli")
    assert server.target.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("content", "status"), [(CONTENT, 0), (b"edited", 2)], ids=["sound", "not"]
)
def test_the_users_own_folder_comes_first_and_is_never_written(
    run, server, tmp_path, content, status
):
    own = tmp_path / "own" / "snli" / "dev.csv"
    own.parent.mkdir(parents=True)
    own.write_bytes(content)
    assert run("data", "download", "snli").status == status
    assert (server.requests, own.read_bytes()) == (0, content)


def test_every_pinned_file_belongs_to_one_set():
    listed = [file.name for data_set in datasets.data_sets() for file in data_set.files]
    assert sorted(listed) == sorted(datasets._files())
