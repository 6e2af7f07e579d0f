import http.client
import json

import pytest

from samesense.server import limits

BODY = {"pairs": [["a cat", "a dog"]]}
JSON = {"Content-Type": "application/json"}


def test_a_token_guards_the_api_and_metrics_but_not_the_page(serve):
    client = serve(token="s3cret")
    for header in ("", "Bearer", "Bearer s3cre", "Basic s3cret", "s3cret", "Bearer é"):
        refused = client.post("score", BODY, headers={"Authorization": header})
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert client.post("score", BODY, headers={"Authorization": "bearer s3cret"}).ok
    assert [client.get(path).status_code for path in ("/metrics", "/v1/models")] == [401, 401]
    assert all(client.get(path).ok for path in ("/", "/healthz"))
    assert client.get("/openapi.json").json()["paths"]["/v1/score"]["post"]["security"]


def test_only_loopback_names_are_answered(serve):
    client = serve()
    for host in ("localhost", "LocalHost.:80", "127.0.0.1:8000", "[::1]:8000"):
        assert client.get("/healthz", headers={"Host": host}).ok
    for host in ("example.test", "localhost.example.test", "127.0.0.1.example.test", "[", ""):
        assert client.post("score", BODY, headers={"Host": host}).status_code in (400, 403)
    assert serve(hosts=None).get("/healthz", headers={"Host": "example.test"}).ok


def test_a_form_is_refused_with_the_remedy(serve):
    response = serve().post("score", data=json.dumps(BODY), headers={"Content-Type": "text/plain"})
    assert response.status_code == 415
    assert "application/json" in response.json()["error"]["message"]


def answer_to_headers_alone(client, length):
    connection = http.client.HTTPConnection("127.0.0.1", client.port, timeout=60)
    connection.request("POST", "/v1/score", headers={**JSON, "Content-Length": str(length)})
    with connection.getresponse() as response:
        connection.close()
        return response.status


def test_a_large_body_is_refused_whether_or_not_it_is_declared(serve):
    client = serve()
    assert answer_to_headers_alone(client, limits.MAX_BODY_BYTES + 1) == 413
    chunks = (b" " * 100_000 for _ in range(51))
    assert client.post("score", data=chunks, headers=JSON).json()["error"]["code"] == "too_large"


def test_a_body_that_never_comes_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    assert answer_to_headers_alone(serve(), 10) == 408


def test_large_bodies_share_an_allowance_and_give_it_back(serve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HELD_BYTES", 100_000)
    client = serve()
    statuses = [
        client.post("score", data=json.dumps(BODY) + " " * padding, headers=JSON).status_code
        for padding in (90_000, 900_000, 90_000, 90_000)
    ]
    assert statuses == [200, 503, 200, 200]


@pytest.mark.parametrize("text", ["my secret", "fail with my secret"])
def test_users_text_is_never_logged(serve, caplog, capfd, text):
    caplog.set_level("INFO")
    client = serve()
    response = client.post("score?my=secret", {"pairs": [[text, "b"]]})
    assert response.status_code == (500 if "fail" in text else 200)
    client.post("score", {"pairs": [text]})
    assert "secret" not in caplog.text + response.text + "".join(capfd.readouterr())
    assert ("ValueError" in caplog.text) == ("fail" in text)
