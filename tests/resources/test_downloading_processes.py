"""Downloads by several processes, and by one that is stopped, from a server on this machine."""

import hashlib
import io
import os
import signal
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

CONTENT = np.random.default_rng(0).bytes(300_000)
FETCH = """
import signal
import sys
from samesense.resources import conda_forge, datasets
# A shell leaves SIGINT ignored in what it starts in the background.
signal.signal(signal.SIGINT, signal.default_int_handler)
kind, url, size, checksum = sys.argv[1:]
conda_forge._channel_url = lambda: url
if kind == "package":
    resource = conda_forge.CondaPackage("toy", "", "toy.tar.bz2", int(size), checksum, "lib/")
else:
    resource = datasets.DataFile("toy/file", url, int(size), checksum)
print("ready", flush=True)
resource.fetch()
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Sends half, and the rest when the test says so."""
        body = self.server.body
        self.server.requests += 1
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        self.server.halfway.release()
        self.server.go_on.wait(60)
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as tar:
        member = tarfile.TarInfo("lib/file")
        member.size = len(CONTENT)
        tar.addfile(member, io.BytesIO(CONTENT))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.requests = packed.getvalue(), 0
        server.halfway, server.go_on = threading.Semaphore(0), threading.Event()
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


def start(kind, server, home):
    facts = [str(len(server.body)), hashlib.sha256(server.body).hexdigest()]
    process = subprocess.Popen(
        [sys.executable, "-c", FETCH, kind, f"http://127.0.0.1:{server.server_port}", *facts],
        env={**os.environ, "SAMESENSE_HOME": str(home), "no_proxy": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    with process.stdout:
        assert process.stdout.readline().strip() == b"ready"
    return process


def files_in(home):
    paths = (path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.name: path.read_bytes() for path in paths if path.name != "checksums.json"}


@pytest.mark.parametrize(("kind", "requests"), [("package", 1), ("data", 2)])
def test_two_processes_end_with_one_sound_copy(server, tmp_path, kind, requests):
    processes = [start(kind, server, tmp_path) for _ in range(2)]
    assert all(server.halfway.acquire(timeout=60) for _ in range(requests))
    server.go_on.set()
    assert [process.wait(60) for process in processes] == [0, 0]
    assert files_in(tmp_path) == {"file": CONTENT if kind == "package" else server.body}
    assert server.requests == requests


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_download_is_not_used_and_holds_up_no_other(server, tmp_path, name):
    stopped = start("package", server, tmp_path)
    assert server.halfway.acquire(timeout=60)
    stopped.send_signal(getattr(signal, name))
    assert stopped.wait(60) != 0
    assert not {"file", "toy.tar.bz2"} & files_in(tmp_path).keys()
    server.go_on.set()
    assert start("package", server, tmp_path).wait(60) == 0
    assert files_in(tmp_path) == {"file": CONTENT}
