import http.client
import json
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def background(gated):
    with ThreadPoolExecutor(12) as pool:
        yield lambda client, *pairs: pool.submit(client.post, "score", {"pairs": pairs})
        gated.go.set()


@pytest.fixture
def block(gated, background):
    def hold_a_lane(client, *pairs):
        held = background(client, *(pairs or [("wait", "here")]))
        assert gated.waiting.wait(60)
        return held

    return hold_a_lane


def test_waiting_requests_share_a_batch_and_get_their_own_scores(serve, gated, background, block):
    client = serve()
    block(client)
    words = "a b c d e".split()
    sent = [background(client, ("a b c d e", " ".join(words[:n]))) for n in range(1, 5)]
    client.wait_until_queued(5)
    gated.go.set()
    assert [each.result().json()["scores"] for each in sent] == [[1], [2], [3], [4]]
    assert list(map(len, gated.batches)) == [1, 4]


def test_a_full_queue_sheds_at_once_and_recovers(serve, gated, background, block):
    client = serve(queue=2)
    accepted = [block(client), background(client, ("a", "b"))]
    client.wait_until_queued(2)
    shed = client.post("score", {"pairs": [["c", "d"]]})
    assert (shed.status_code, shed.headers["Retry-After"]) == (503, "1")
    assert client.get("/healthz").ok
    gated.go.set()
    assert all(each.result().ok for each in accepted)
    assert client.post("score", {"pairs": [["c", "d"]]}).ok


@pytest.mark.parametrize(
    "pairs",
    [[("wait for it. " * 400, "Go.")], [("wait for it. " * 9000, "Go.")], [("wait", "go")] * 1000],
    ids=["page", "book", "bulk"],
)
def test_a_long_request_holds_up_no_short_one(serve, gated, block, pairs):
    client = serve()
    long = block(client, *pairs)
    assert client.post("score", {"pairs": [["a b", "a"]]}).json()["scores"] == [2.5]
    assert not long.done()


def test_requests_in_one_lane_take_turns(serve, gated, background, block):
    client = serve()
    many = block(client, *[(f"wait {n}", "x" * 20) for n in range(800)])
    few = background(client, *[(f"few {n}", "x" * 400) for n in range(5)])
    client.wait_until_queued(2, "medium")
    gated.go.set()
    assert many.result().ok and few.result().ok
    assert ("few 0", "x" * 400) in gated.batches[1]


def test_one_requests_fault_fails_no_other(serve, gated, background, block):
    client = serve()
    block(client)
    sent = [background(client, (text, "a")) for text in ("a b", "fail", "a b c d")]
    client.wait_until_queued(4)
    gated.go.set()
    assert [each.result().status_code for each in sent] == [200, 500, 200]
    assert sent[2].result().json()["scores"] == [1.25]


def test_nothing_is_scored_for_a_client_that_left(serve, gated, block):
    client = serve()
    held = block(client)
    leaver = http.client.HTTPConnection("127.0.0.1", client.port)
    body = json.dumps({"pairs": [["gone", "away"]]})
    leaver.request("POST", "/v1/score", body, {"Content-Type": "application/json"})
    client.wait_until_queued(2)
    leaver.close()
    client.wait_until_queued(1)
    gated.go.set()
    assert held.result().ok and client.post("score", {"pairs": [["a", "b"]]}).ok
    assert gated.batches == [[("wait", "here")], [("a", "b")]]
