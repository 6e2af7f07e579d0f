import threading
import time

import pytest
import requests
from serving import running
from tables.stand_in import WordOverlap

import samesense


class Gated(WordOverlap):
    """Notes its batches, holds one that says "wait" until told, and fails on "fail"."""

    def __init__(self):
        self.batches, self.waiting, self.go = [], threading.Event(), threading.Event()

    def score(self, pairs):
        self.batches.append(list(pairs))
        if any("wait" in a for a, _ in pairs):
            self.waiting.set()
            assert self.go.wait(60)
        if failing := [a for a, _ in pairs if "fail" in a]:
            raise ValueError(failing[0])
        return super().score(pairs)


class Client:
    def __init__(self, server):
        self.url, self.port = server.url, server.port

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # No proxy.
            return session.request(method, self.url + path, timeout=120, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, route, body=None, **options):
        return self.request("POST", f"/v1/{route}", json=body, **options)

    def wait_until_queued(self, count, lane="small"):
        for _ in range(6000):
            if f'queued_requests{{lane="{lane}"}} {count}.0' in self.get("/metrics").text:
                return
            time.sleep(0.01)
        pytest.fail(f"the {lane} lane never held {count} requests")


@pytest.fixture
def gated():
    return Gated()


@pytest.fixture
def serve(gated):
    """Start a server of the gated model, and give a client for it."""
    servers = []

    def start(**options):
        servers.append(running({"gated": samesense.load(gated)}, **options))
        return Client(servers[-1].__enter__())

    yield start
    gated.go.set()
    for server in servers:
        server.__exit__(None, None, None)


@pytest.fixture(scope="session")
def models():
    return {name: samesense.load(name) for name in ("default", "fast")}


@pytest.fixture(scope="module")
def client(models):
    with running(models) as server:
        yield Client(server)
