"""The routes under /v1, and what each runs on a lane's thread."""

import asyncio
import base64
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import Histogram
from starlette.requests import ClientDisconnect

from samesense.compare.policy import Policy, checked_policy
from samesense.errors import InputError, MissingExtraError
from samesense.io.documents import Document, Limits, document_of
from samesense.io.source import Source, known_encoding
from samesense.jobs.diff import compare_documents
from samesense.jobs.oneway import GRADE_NAMES, Case, checked_case
from samesense.jobs.oneway.checker import Checker
from samesense.jobs.oneway.grading import grades
from samesense.jobs.oneway.results import Grade, Support
from samesense.jobs.oneway.supporting import supports
from samesense.model import Model
from samesense.models.inputs import (
    MAX_TEXT_CHARACTERS,
    Pair,
    checked_pair,
    checked_pairs,
    checked_text,
    too_long,
)
from samesense.server import limits, schemas
from samesense.server.guard import Metrics
from samesense.server.lanes import Lanes
from samesense.server.schemas import ERROR_CODES, encoded, json_response

_Results = Callable[[Model, Sequence[Pair], Policy], list[Any]]
_Aliases = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class _Work:
    """Requests whose work is equal share a batch."""

    results: _Results
    model: Model
    batch_pairs: Histogram
    ignore: tuple[str, ...] = ()
    aliases: _Aliases = ()

    def __call__(self, pairs: Sequence[Pair]) -> list[Any]:
        policy = checked_policy(self.ignore, dict(self.aliases))
        self.batch_pairs.observe(len(pairs))
        return self.results(self.model, pairs, policy)


def _errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {each: {"model": schemas.Error, "description": ERROR_CODES[each]} for each in statuses}


def api_router(models: Mapping[str, Model], lanes: Lanes, metrics: Metrics) -> APIRouter:
    # Each route returns finished JSON, so its response_model only describes the answer.
    router = APIRouter(
        prefix="/v1", responses=_errors(401, 403), generate_unique_id_function=lambda r: r.name
    )
    refusals = _errors(400, 408, 413, 415, 422, 503)

    def chosen(name: str | None) -> tuple[Model, Any]:
        name = next(iter(models)) if name is None else name
        if name not in models:
            raise InputError(f"No such model is loaded. The names are: {', '.join(models)}.")
        return models[name], metrics.batch_pairs.labels(name)

    async def compared(
        kind: _Results, pair: Pair, body: schemas.PolicyRequest, request: Request
    ) -> Response:
        pairs, aliases = [pair], _checked_aliases(body.aliases)
        comparison = _Work(kind, *chosen(body.model), tuple(body.ignore), aliases)
        lane = lanes.fitting(pairs, _size(aliases))
        (answer,) = await _while_connected(request, lane.submit(comparison, pairs))
        return json_response(answer)

    @router.post("/score", response_model=schemas.Scores, responses=refusals)
    async def score(body: schemas.ScoreRequest, request: Request) -> Response:
        """A score from 0 (unrelated) to 5 (the same meaning) for each pair, in order."""
        pairs, scoring = list(checked_pairs(body.pairs)), _Work(_scores, *chosen(body.model))
        results = await _while_connected(request, lanes.fitting(pairs).submit(scoring, pairs))
        answer = {
            "scores": [score for score, _ in results],
            "warnings": [
                {"index": index, "code": warning.code, "message": str(warning)}
                for index, (_, warning) in enumerate(results)
                if warning
            ],
            "fingerprint": scoring.model.fingerprint,
        }
        return json_response(encoded(answer))

    @router.post("/explain", response_model=schemas.Explanation, responses=refusals)
    async def explain(body: schemas.CompareRequest, request: Request) -> Response:
        """The score, a verdict, the links between two texts, and what differs."""
        return await compared(_explanations, checked_pair(body.a, body.b), body, request)

    @router.post("/diff", response_model=schemas.Diff, responses=refusals)
    async def diff(body: schemas.DiffRequest, request: Request) -> Response:
        """Two documents, as plain texts or as files, compared sentence by sentence."""
        files = [None if isinstance(each, str) else each for each in (body.a, body.b)]
        a, b = (
            checked_text(each, label) if isinstance(each, str) else each.data
            for each, label in ((body.a, "Text a"), (body.b, "Text b"))
        )
        aliases = _checked_aliases(body.aliases)
        work = _Work(partial(_diffs, files), *chosen(body.model), tuple(body.ignore), aliases)
        # A small file may unpack to a long document.
        lane = lanes.fitting([(a, b)], _size(aliases) + limits.MAX_FILE_CHARACTERS * any(files))
        (answer,) = await _while_connected(request, lane.submit(work, [(a, b)]))
        return json_response(answer)

    @router.post("/support", response_model=schemas.Support, responses=refusals)
    async def support(body: schemas.SupportRequest, request: Request) -> Response:
        """Whether a source bears out each sentence of a text, with the evidence."""
        case = checked_case(body.claim, body.source, body.question)
        return await compared(partial(_checked, supports, case), _sized(case), body, request)

    @router.post("/grade", response_model=schemas.Grade, responses=refusals)
    async def grade(body: schemas.GradeRequest, request: Request) -> Response:
        """Whether an answer is right, by any of its references, and what it lacks."""
        case = checked_case(body.answer, body.reference, body.question, GRADE_NAMES)
        _check_size("".join(case.against), "The reference")
        return await compared(partial(_checked, grades, case), _sized(case), body, request)

    @router.get("/models", response_model=schemas.Models)
    async def list_models() -> Response:
        """The loaded models, the default one first, and the limits of a request."""
        answer = {
            "models": [{"name": n, "fingerprint": each.fingerprint} for n, each in models.items()],
            "limits": {
                "body_bytes": limits.MAX_BODY_BYTES,
                "pairs": limits.MAX_PAIRS,
                "text_characters": MAX_TEXT_CHARACTERS,
            },
        }
        return json_response(encoded(answer))

    return router


def _checked_aliases(given: Mapping[str, str | Sequence[str]]) -> _Aliases:
    aliases = {n: (rest,) if isinstance(rest, str) else tuple(rest) for n, rest in given.items()}
    phrases = [phrase for rest in aliases.values() for phrase in rest]
    longest = max(map(len, [*aliases, *phrases]), default=0)
    if len(phrases) > limits.MAX_ALIASES or longest > limits.MAX_ALIAS_CHARACTERS:
        raise InputError(
            f"The limit is {limits.MAX_ALIASES:,} aliases, "
            f"of {limits.MAX_ALIAS_CHARACTERS} characters each."
        )
    return tuple(aliases.items())


def _size(aliases: _Aliases) -> int:
    return sum(len(name) + sum(map(len, rest)) for name, rest in aliases)


def _check_size(text: str, label: str) -> None:
    if len(text) > limits.MAX_CHECKED_CHARACTERS:
        raise too_long(label, limits.MAX_CHECKED_CHARACTERS, "characters", len(text))


def _sized(case: Case) -> Pair:
    """What a lane is chosen by."""
    _check_size(case.text, "The text")
    return case.text, " ".join((*case.against, case.question))


async def _while_connected(request: Request, results: asyncio.Future[list[Any]]) -> list[Any]:
    """Under overload, work for clients that gave up would delay those that are still there."""
    # The body has been read, so the only message still to come is that the client has left.
    leaving = asyncio.ensure_future(request.receive())
    waited_for: list[asyncio.Future[Any]] = [results, leaving]
    try:
        await asyncio.wait(waited_for, return_when=asyncio.FIRST_COMPLETED)
        if not results.done():
            raise ClientDisconnect
        return results.result()
    finally:
        leaving.cancel()
        results.cancel()


def _scores(model: Model, pairs: Sequence[Pair], _: Policy) -> list[Any]:
    scores = model.score_batch(pairs).tolist()
    return [(score, model.warning(*pair)) for score, pair in zip(scores, pairs, strict=True)]


# These give finished JSON, since a long text's is too much work for the event loop.
def _explanations(model: Model, pairs: Sequence[Pair], policy: Policy) -> list[bytes]:
    return [encoded(each.to_dict()) for each in model.explain_batch(pairs, policy)]


def _diffs(
    files: Sequence[schemas.File | None], model: Model, pairs: Sequence[Pair], policy: Policy
) -> list[bytes]:
    (pair,) = pairs
    a, b = (_document(file) if file else text for file, text in zip(files, pair, strict=True))
    found = compare_documents(model, a, b, policy, max_sentences=limits.MAX_DIFF_SENTENCES)
    return [encoded(found.to_dict())]


def _document(file: schemas.File) -> Document:
    try:
        data = base64.b64decode("".join(file.data.split()), validate=True)
    except ValueError:
        raise InputError(f"The data of {file.name} isn't base64.") from None
    source = Source(file.name, io.BytesIO(data), None, known_encoding(file.encoding or "utf-8"))
    try:
        return document_of(
            source, Limits(limits.MAX_FILE_CHARACTERS, limits.MAX_UNPACKED_BYTES, limits.MAX_PAGES)
        )
    except MissingExtraError:
        # Its own message would tell a client where the service is installed.
        raise InputError(
            f"{file.name} needs the documents extra, which this service lacks."
        ) from None


def _checked(
    job: Callable[[Checker, list[Case]], Sequence[Support | Grade]],
    case: Case,
    model: Model,
    _: Sequence[Pair],
    policy: Policy,
) -> list[bytes]:
    (found,) = job(Checker(model, policy, limits.MAX_DIFF_SENTENCES), [case])
    return [encoded(found.to_dict())]
