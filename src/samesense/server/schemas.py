"""The bodies of requests, which are checked here, and of answers and errors."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.responses import Response

from samesense.jobs.oneway.results import Claim, GradeVerdict, SupportVerdict
from samesense.models.inputs import MAX_TEXT_CHARACTERS
from samesense.results import KINDS, Difference, Link, Span, Verdict
from samesense.server.limits import (
    MAX_ALIAS_CHARACTERS,
    MAX_ALIASES,
    MAX_CHECKED_CHARACTERS,
    MAX_PAIRS,
)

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


def _described(**keywords: Any) -> Any:
    # Pydantic's own checks of a string refuse half a surrogate pair, which the library accepts.
    return Field(json_schema_extra=keywords)


_Text = Annotated[str, _described(maxLength=MAX_TEXT_CHARACTERS)]
_Phrase = Annotated[str, _described(minLength=1, maxLength=MAX_ALIAS_CHARACTERS)]
_Checked = Annotated[str, _described(maxLength=MAX_CHECKED_CHARACTERS)]
_Texts = Annotated[list[str], Field(max_length=MAX_PAIRS, fail_fast=True)]
_Kind = Annotated[str, _described(enum=list(KINDS))]
_Score = Annotated[float, Field(ge=0, le=5)]
_Share = Annotated[float, Field(ge=0, le=1)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = Field(None, description="A name from /v1/models; the first if left out.")

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, body: object) -> object:
        """Pydantic would describe each of a million bad keys, and stall the event loop."""
        objects = (body, body.get("aliases")) if isinstance(body, dict) else ()
        if any(isinstance(each, dict) and len(each) > MAX_ALIASES for each in objects):
            raise ValueError(f"an object may have {MAX_ALIASES:,} keys")
        return body


class ScoreRequest(_Request):
    pairs: list[tuple[_Text, _Text]] = Field(
        max_length=MAX_PAIRS,
        fail_fast=True,
        examples=[[["She bought a new couch.", "She purchased a new sofa."]]],
    )


class PolicyRequest(_Request):
    ignore: list[_Kind] = Field(
        [], max_length=100, fail_fast=True, description="Kinds of difference to overlook."
    )
    aliases: dict[str, _Phrase | Annotated[list[_Phrase], Field(fail_fast=True)]] = Field(
        {},
        max_length=MAX_ALIASES,
        description="Your own equivalents.",
        examples=[{"PO": "purchase order"}],
    )


class CompareRequest(PolicyRequest):
    a: _Text = Field(examples=["Refunds take 5 days."])
    b: _Text = Field(examples=["Refunds take 15 days."])


class File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(max_length=255, description="Its ending gives the format.")
    data: str = Field(description="Its bytes.", json_schema_extra={"contentEncoding": "base64"})
    encoding: str | None = Field(None, max_length=40, description="For text that isn't UTF-8.")


class DiffRequest(PolicyRequest):
    a: _Text | File = Field(examples=["Refunds take 5 days."])
    b: _Text | File = Field(examples=[{"name": "new.md", "data": "UmVmdW5kcyB0YWtlIDYgZGF5cy4="}])


class SupportRequest(PolicyRequest):
    claim: _Checked = Field(examples=["Pro costs $10 a month."])
    source: str | _Texts = Field(examples=["Basic costs $10 a month. Pro costs $20 a month."])
    question: _Text | None = Field(None, description="What the claim answers.")


class GradeRequest(PolicyRequest):
    answer: _Checked = Field(examples=["17 + 25 = 42"])
    reference: _Checked | _Texts = Field(examples=["42"])
    question: _Text | None = Field(None, examples=["What is 17 + 25?"])


class Notice(BaseModel):
    code: str
    message: str


class PairNotice(Notice):
    index: int


class Error(BaseModel):
    error: Notice


class Scores(BaseModel):
    scores: list[_Score]
    warnings: list[PairNotice]
    fingerprint: str


class _Compared(BaseModel):
    verdict: Verdict
    a: str
    b: str
    a_covered: _Share
    b_covered: _Share
    warnings: list[Notice]
    fingerprint: str


class Explanation(_Compared):
    score: _Score
    differences: list[Difference]
    links: list[Link]


class Segment(BaseModel):
    status: str
    a: Span | None
    b: Span | None
    score: _Score | None
    moved: bool
    differences: list[Difference]
    a_place: str | None
    b_place: str | None


class Diff(_Compared):
    counts: dict[str, int]
    segments: list[Segment]


class Support(BaseModel):
    verdict: SupportVerdict
    probability: _Share
    claims: list[Claim]
    warnings: list[Notice]
    claim: str
    fingerprint: str


class Grade(BaseModel):
    verdict: GradeVerdict
    credit: _Share
    missing: list[Span]
    differences: list[Difference]
    warnings: list[Notice]
    answer: str
    reference: str
    fingerprint: str


class LoadedModel(BaseModel):
    name: str
    fingerprint: str


class Limits(BaseModel):
    body_bytes: int
    pairs: int
    text_characters: int


class Models(BaseModel):
    models: list[LoadedModel]
    limits: Limits


class Health(BaseModel):
    status: str


def encoded(data: object) -> bytes:
    # ASCII escapes, since JSON can bring half a surrogate pair, which UTF-8 can't send back.
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode("ascii")


def json_response(body: bytes) -> Response:
    return Response(body, media_type="application/json")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    body = encoded({"error": {"code": ERROR_CODES.get(status, "error"), "message": message}})
    all_headers = {**_HEADERS.get(status, {}), **(headers or {})}
    return Response(body, status, all_headers, media_type="application/json")
