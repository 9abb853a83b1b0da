"""The HTTP side of the server: its routes. The work is done in the pool's processes."""

import asyncio
import logging
import socket
from collections.abc import Callable
from functools import partial
from typing import Final, TypeVar

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from discas.core.version import __version__
from discas.engine.pipeline import Pipeline
from discas.formats.native.json_output import json_line
from discas.server import bodies, openapi
from discas.server.access import Guard
from discas.server.messages import Documents, Task
from discas.server.operations import OPERATIONS, Query
from discas.server.pool import Pool
from discas.server.protocol import PredictionRequest, TrainingRequest
from discas.server.recommender import Recommender

Message = TypeVar("Message", bound=BaseModel)

_LOOK_SECONDS: Final = 0.1
_LONG_BYTES: Final = 100_000
"""A larger body counts as long unread: a Word file of this size can take a second to read."""

log = logging.getLogger("discas")


class Service:
    """`pipeline` is checked but not loaded: each worker loads its own."""

    def __init__(self, pipeline: Pipeline, pool: Pool, token: str | None, max_bytes: int) -> None:
        self._pipeline, self._pool, self._max_bytes = pipeline, pool, max_bytes
        self._offers = Recommender(pipeline).offers
        provided = {layer for stage in pipeline.stages for layer in stage.annotator.provides}
        self._operations = {
            name: query
            for name, query in OPERATIONS.items()
            if not query.needs or provided.intersection(query.needs)
        }
        self._description = json_line(openapi.description(self._operations, token is not None))
        routes = [
            Route("/", self._version),
            Route("/version", self._version),
            Route("/health", self._health),
            Route("/openapi.json", self._openapi),
            Route("/predict", self._predict, methods=["POST"]),
            Route("/train", self._train, methods=["POST"]),
            *(
                Route(f"{prefix}/{name}", partial(self._ask, query, bool(prefix)), methods=["POST"])
                for name, query in self._operations.items()
                for prefix in ("", "/batch")
            ),
        ]
        app = Starlette(routes=routes, exception_handlers={HTTPException: self._refusal})
        app.router.redirect_slashes = False
        # Java's client sends `Upgrade: h2c`, on which httptools loses the body. h11 keeps it.
        config = uvicorn.Config(
            Guard(app, token), http="h11", ws="none", lifespan="off", log_level="error"
        )
        # A client that is slow to send or to read must not keep the server from stopping.
        config.timeout_graceful_shutdown = 2
        self._server = uvicorn.Server(config)

    async def run(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        try:
            await self._pool.start()
            on_ready()
            await self._server.serve([listener])
        finally:
            await self._pool.stop()

    async def _version(self, request: Request) -> Response:
        spec, analysis = self._pipeline.spec, self._pool.analysis
        about = {
            "discas": __version__,
            "pipeline": analysis.pipeline if analysis else spec.name,
            "fingerprint": analysis and analysis.fingerprint,
            "language": spec.language,
            "stages": [stage.id for stage in self._pipeline.stages],
            "workers": self._pool.workers,
            "suggests": self._offers,
        }
        return JSONResponse(about)

    async def _health(self, request: Request) -> Response:
        status, code = ("ok", 200) if self._pool.is_healthy else ("broken", 503)
        return JSONResponse({"status": status, "requests": self._pool.requests}, code)

    async def _openapi(self, request: Request) -> Response:
        return Response(self._description, media_type="application/json")

    async def _ask(self, kind: type[Query], is_batch: bool, request: Request) -> Response:
        given = {
            name: ",".join(request.query_params.getlist(name)) for name in request.query_params
        }
        try:
            query = kind.model_validate(given)
        except ValidationError as error:
            known = ", ".join(kind.model_fields)
            raise HTTPException(400, f"{_faults(error)}. The parameters are {known}.") from None
        with self._pool.place():
            body = await bodies.read_body(request, self._max_bytes)
            uploads = await bodies.uploads_of(request, body, query.filename, is_batch)
            kind_of_body, _ = bodies.media_type(request.headers.get("content-type"))
            task = Documents(uploads, query, is_batch, kind_of_body == bodies.MULTIPART)
            return await self._answer(request, task, len(body) > _LONG_BYTES)

    async def _predict(self, request: Request) -> Response:
        with self._pool.place():
            task = await self._message(request, PredictionRequest)
            return await self._answer(request, task, len(task.document.xmi) > _LONG_BYTES)

    async def _train(self, request: Request) -> Response:
        # The models stay as they are: unchecked work in progress is no gold. INCEpTION waits for
        # this answer before it asks a trainable recommender for anything.
        with self._pool.place():
            await self._message(request, TrainingRequest)
        return Response(status_code=204)

    async def _message(self, request: Request, kind: type[Message]) -> Message:
        body = await bodies.read_body(request, self._max_bytes)
        media_type, _ = bodies.media_type(request.headers.get("content-type"))
        if media_type not in ("application/json", *bodies.UNSTATED):
            raise HTTPException(415, "this route takes application/json.")
        try:
            return kind.model_validate_json(body)
        except ValidationError as error:
            raise HTTPException(400, _faults(error)) from None

    async def _answer(self, request: Request, task: Task, is_long: bool) -> Response:
        work = asyncio.create_task(self._pool.answer(task, is_long))
        try:
            while not (await asyncio.wait([work], timeout=_LOOK_SECONDS))[0]:
                if self._server.should_exit:
                    raise HTTPException(503, "the server is stopping.", {"Retry-After": "10"})
                if await request.is_disconnected():
                    raise HTTPException(400, "the client left, so its request was dropped.")
        finally:
            work.cancel()
        status, body = work.result()
        if isinstance(body, str):
            raise HTTPException(status, body)
        return Response(body, status, media_type="application/json")

    async def _refusal(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        cause = error.detail
        if error.status_code in (404, 405):
            routes = ", ".join(f"/{name}" for name in self._operations)
            cause = f"with this pipeline, POST to {routes}. GET /openapi.json has every route."
        else:
            log.warning("%s: %s", request.scope["path"], cause)
        return Response(
            json_line({"error": cause}), error.status_code, error.headers, "application/json"
        )


def _faults(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))[:80] or 'body'}: {fault['msg']}"
        for fault in error.errors()[:10]
    )


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
    )
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
