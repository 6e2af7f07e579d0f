import base64
import io
import json
import warnings
import zipfile
from pathlib import Path

import pytest

import samesense
from samesense.server import limits

DOCUMENTS = Path(__file__).parents[1] / "fixtures" / "documents"

A, B = "The PO for 5 laptops is due.", "The purchase order for 15 laptops is due."
JSON = {"Content-Type": "application/json"}


def test_scores_are_the_librarys_in_order(client, models):
    pairs = [(f"A man owns {n} dogs.", f"He has {n % 7} cats" + "!" * n) for n in range(40)]
    for name in (None, "fast"):
        model = models[name or "default"]
        answer = client.post("score", {"pairs": pairs, "model": name}).json()
        assert answer["scores"] == pytest.approx(list(model.score_pairs(pairs)), abs=1e-4)
        assert (answer["fingerprint"], answer["warnings"]) == (model.fingerprint, [])
    assert client.post("score", {"pairs": []}).json()["scores"] == []


def test_doubtful_pairs_keep_their_place_and_draw_a_warning(client):
    answer = client.post("score", {"pairs": [[A, A], [" ", A], ["明天会下雨", A]]}).json()
    assert answer["scores"][:2] == [5, 0]
    assert [(w["index"], w["code"]) for w in answer["warnings"]] == [
        (1, "blank"),
        (2, "not_english"),
    ]


@pytest.mark.parametrize("route", ["explain", "diff"])
@pytest.mark.parametrize(
    "options", [{}, {"ignore": ["quantity"], "aliases": {"PO": "purchase order", "x": ["y", "z"]}}]
)
def test_comparisons_are_the_librarys(client, route, options):
    expected = getattr(samesense, route)(A, B, **options).to_dict()
    assert client.post(route, {"a": A, "b": B, **options}).json() == expected


def upload(name, data, **more):
    return {"name": name, "data": base64.b64encode(data).decode(), **more}


def test_files_are_compared_as_the_library_reads_them(client):
    paths = [DOCUMENTS / f"agreement.{ending}" for ending in ("docx", "pdf")]
    a, b = (upload(path.name, path.read_bytes()) for path in paths)
    expected = samesense.diff(*map(samesense.read_document, paths)).to_dict()
    assert client.post("diff", {"a": a, "b": b}).json() == expected
    b = upload("b.md", "*Café* rules".encode("cp1252"), encoding="cp1252")
    assert client.post("diff", {"a": "Café rules", "b": b}).json()["counts"]["same"] == 1


def test_an_upload_is_limited_once_it_is_unpacked(client):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (limits.MAX_UNPACKED_BYTES + 1))
    response = client.post("diff", {"a": A, "b": upload("b.docx", packed.getvalue())})
    assert response.status_code == 422 and "b.docx has too many bytes" in response.text


def test_support_and_grade_are_the_librarys(client):
    options = {"question": "How many laptops?", "aliases": {"PO": "purchase order"}}
    answer = client.post("support", {"claim": A, "source": ["Hello.", B], **options}).json()
    assert answer == samesense.support(A, ["Hello.", B], **options).to_dict()
    answer = client.post("grade", {"answer": A, "reference": ["five"], **options}).json()
    assert answer == samesense.grade(A, ["five"], **options).to_dict()
    long = "x" * (limits.MAX_CHECKED_CHARACTERS + 1)
    for body in ({"answer": long, "reference": A}, {"answer": A, "reference": [A, long]}):
        assert client.post("grade", body).status_code == 422


def test_half_a_surrogate_pair_is_read_and_sent_back(client, models):
    cut = "The parcel came \ud83d today."
    with warnings.catch_warnings(action="ignore"):
        expected = models["default"].score(cut, A)
    assert client.post("score", {"pairs": [[cut, A]]}).json()["scores"] == [expected]
    for route in ("explain", "diff"):
        assert client.post(route, {"a": cut, "b": A, "aliases": {cut: cut}}).json()["a"] == cut
    for odd in ({cut: 1}, {"model": cut}, {"ignore": [cut]}, {"aliases": {cut: 1}}):
        assert client.post("explain", {"a": A, "b": B, **odd}).status_code == 422


@pytest.mark.parametrize(
    ("route", "body", "told"),
    [
        ("score", {}, "pairs: Field required"),
        ("score", [[A, B]], "The body"),
        ("score", {"pairs": [A, B]}, "pairs[0]: each pair is a list of two strings"),
        ("score", {"pairs": [[A, B], [A, None]]}, "pairs[1]: each"),
        ("score", {"pairs": [[A, 5]]}, "pairs[0]: each"),
        ("score", {"pairs": [[A, B, A]]}, "pairs[0]"),
        ("score", {"pairs": [[A, B]] * 1001}, "the limit is 1,000"),
        ("score", {"pairs": [[A, "x" * 200_001]]}, "pairs[0][1] has 200,001 characters"),
        ("score", {"pairs": [], "modle": "fast"}, "modle"),
        ("score", {"pairs": [], "model": "aligner"}, "The names are: default, fast"),
        ("explain", {"a": A, "b": B, "ignore": ["colour"]}, "The kinds are"),
        ("explain", {"a": A, "b": B, "aliases": {"PO": " "}}, "can't be blank"),
        ("explain", {"a": A, "b": B, "aliases": {"PO": ["x"] * 1001}}, "1,000 aliases"),
        ("explain", {"aliases": dict.fromkeys(range(1001))}, "may have 1,000 keys"),
        ("score", dict.fromkeys(range(1001)), "may have 1,000 keys"),
        ("diff", {"a": A, "b": "x" * 200_001}, "the limit is 200,000"),
        ("diff", {"a": A, "b": {"name": "b.md"}}, "b: give a string, or a file"),
        ("diff", {"a": A, "b": {"name": "b.md", "data": "é!"}}, "b.md isn't base64"),
        ("diff", {"a": A, "b": upload("b.pdf", b"%PDF-1.7")}, "b.pdf isn't a PDF"),
        ("diff", {"a": A, "b": "It is so. " * 5001}, "5,000"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(client, route, body, told):
    response = client.post(route, body)
    assert (response.status_code, response.json()["error"]["code"]) == (422, "invalid_request")
    assert told in response.json()["error"]["message"]
    assert A not in response.text


def test_a_request_cannot_name_a_folder(client, models, tmp_path):
    models["fast"].save(tmp_path / "mine")
    assert client.post("score", {"pairs": [], "model": str(tmp_path / "mine")}).status_code == 422


@pytest.mark.parametrize(
    ("data", "status"),
    [(b"", 422), (b'{"pairs": [', 422), (b'"\xff\xfe"', 400), (b"[" * 100_000, 400)],
    ids=["empty", "cut", "bytes", "deep"],
)
def test_a_body_that_is_not_json(client, data, status):
    response = client.post("score", data=data, headers=JSON)
    assert (response.status_code, list(response.json())) == (status, ["error"])


def test_the_longest_texts_fit_in_a_body():
    longest = "😀" * 200_000
    assert len(json.dumps({"a": longest, "b": longest})) < limits.MAX_BODY_BYTES


def test_models_health_and_metrics(client, models):
    listed = client.get("/v1/models").json()["models"]
    assert listed == [{"name": name, "fingerprint": m.fingerprint} for name, m in models.items()]
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.request("HEAD", "/healthz").ok
    assert client.get("/my-secret").json()["error"]["code"] == "not_found"
    assert client.get("/v1/score").headers["Allow"] == "POST"
    metrics = client.get("/metrics").text
    assert 'samesense_requests_total{route="/v1/models",status="200"} 1.0' in metrics
    assert "my-secret" not in metrics


def test_only_the_pages_own_files_are_served(client):
    page = client.get("/")
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    for path in ("/page/..%2Fapp.py", "/page/missing.js", "/docs"):
        assert client.get(path).status_code == 404
