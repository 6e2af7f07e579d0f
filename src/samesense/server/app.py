"""Putting the service together: the API, the page, health, metrics and error answers."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from prometheus_client.exposition import choose_encoder
from starlette.exceptions import HTTPException

from samesense.errors import InputError
from samesense.model import Model
from samesense.server import schemas
from samesense.server.api import api_router
from samesense.server.guard import Guard, Metrics
from samesense.server.lanes import Lanes
from samesense.server.limits import DEFAULT_QUEUE
from samesense.server.schemas import error_response
from samesense.version import __version__

_PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`: Windows may call a script plain text, and browsers then won't run it.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_FAULTS_TOLD = 3


def create_app(
    models: Mapping[str, Model],
    *,
    token: str | None = None,
    hosts: Collection[str] | None = None,
    queue: int = DEFAULT_QUEUE,
) -> FastAPI:
    """Requests name a model by its key; the first is the default. See `Guard` for `hosts`."""
    app = FastAPI(
        title="samesense",
        summary="How close two texts are in meaning, from 0 to 5, and what differs",
        version=__version__,
        # Those pages load scripts from other sites.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # FastAPI's own records of failures may quote users' text.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            HTTPException: _refused,
            InputError: _bad_input,
            RequestValidationError: _invalid,
        },
    )
    metrics = Metrics()
    lanes = Lanes(queue, max(model.compute.thread_count() for model in models.values()))
    for lane in lanes.all:
        metrics.queued.labels(lane.name).set_function(partial(getattr, lane, "queued"))
    # The guard checks the token before a body is read. This only tells OpenAPI of it.
    declared = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(api_router(models, lanes, metrics), dependencies=declared)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", operation_id="health")
    async def health() -> schemas.Health:
        """Answers whenever the service is up, however busy it is."""
        return schemas.Health(status="ok")

    @app.get("/metrics", include_in_schema=False)
    async def measurements(request: Request) -> Response:
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.registry), media_type=media_type)

    _add_page(app)
    app.add_middleware(Guard, token=token, hosts=hosts, metrics=metrics)
    return app


def _add_page(app: FastAPI) -> None:
    files = {
        path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _PAGE.glob("*")
        if path.suffix in _MEDIA_TYPES
    }

    async def page_file(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type)

    for path in ("/", "/page/{name}"):
        app.add_route(path, page_file, methods=["GET"], include_in_schema=False)


async def _refused(_: Request, error: HTTPException) -> Response:
    reworded = {
        400: "The body isn't JSON in UTF-8, or is nested too deeply.",
        404: "There is nothing at this path. /openapi.json lists the routes.",
        405: "This path doesn't take that method. The Allow header says which it takes.",
    }
    message = reworded.get(error.status_code, error.detail)
    return error_response(error.status_code, message, error.headers)


async def _bad_input(_: Request, error: InputError) -> Response:
    return error_response(422, str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    # FastAPI's own answer would send the whole input back with each fault.
    told = dict.fromkeys(map(_told, error.errors()[:_FAULTS_TOLD]))
    return error_response(422, " ".join(told))


def _told(fault: Mapping[str, Any]) -> str:
    steps = fault["loc"][1:]
    if fault["type"] == "json_invalid":
        return f"The body isn't valid JSON: {fault['ctx']['error']} (character {steps[0]})."
    place = "".join(f"[{s}]" if isinstance(s, int) else f".{s[:40]}" for s in steps).lstrip(".")
    if steps[:1] == ("pairs",) and len(steps) > 1:
        return f'pairs[{steps[1]}]: each pair is a list of two strings, as in [["a", "b"]].'
    if steps[:1] == ("aliases",) and len(steps) > 1:
        return f"aliases.{steps[1][:40]}: give a string, or a list of strings."
    if steps[1:2] in (("str",), ("File",)):
        return f'{steps[0]}: give a string, or a file as {{"name": "a.docx", "data": "<base64>"}}.'
    if fault["type"] == "too_long":
        return f"{place}: the limit is {fault['ctx']['max_length']:,} items. Send them in parts."
    return f"{place or 'The body'}: {fault['msg'].removeprefix('Value error, ')}."
