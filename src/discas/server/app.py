"""The HTTP side of the server."""

import asyncio
import logging
import socket
from typing import TypeVar

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from discas.core.errors import InputError
from discas.engine.pipeline import Pipeline
from discas.server.protocol import PredictionRequest, TrainingRequest
from discas.server.recommender import Recommender
from discas.server.texts import analysed, posted_document
from discas.server.turns import Turns

Message = TypeVar("Message", bound=BaseModel)

log = logging.getLogger("discas")


async def _body(request: Request, max_bytes: int) -> bytes:
    too_large = HTTPException(
        413, f"the request is larger than the limit of {max_bytes:,} bytes (see --max-request-mb)."
    )
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the request broke off.") from None
    except asyncio.CancelledError:
        raise HTTPException(503, "the server is stopping.") from None
    return bytes(body)


async def _message(request: Request, kind: type[Message], max_bytes: int) -> Message:
    try:
        return kind.model_validate_json(await _body(request, max_bytes))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}" for e in error.errors())
        raise HTTPException(400, "; ".join(faults)) from None


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code != 404:
        log.warning("%s: %s", request.url.path, error.detail)
    routes = "use POST /analyse for a text, or POST /predict or POST /train."
    cause = routes if error.status_code in (404, 405) else error.detail
    return JSONResponse({"error": cause}, error.status_code, error.headers)


def create_app(
    pipeline: Pipeline, recommender: Recommender, turns: Turns, max_bytes: int
) -> Starlette:
    async def describe(request: Request) -> Response:
        return JSONResponse({"suggests": recommender.offers})

    async def analyse(request: Request) -> Response:
        body, kind = await _body(request, max_bytes), request.headers.get("content-type", "")
        try:
            document = await run_in_threadpool(posted_document, body, kind)
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        answer = await turns.take(request, lambda: analysed(pipeline, document))
        return Response(answer, media_type="application/json")

    async def predict(request: Request) -> Response:
        message = await _message(request, PredictionRequest, max_bytes)
        answer = await turns.take(request, lambda: recommender.predict(message))
        return JSONResponse({"document": answer})

    async def train(request: Request) -> Response:
        # The models stay as they are: unchecked work in progress is no gold. INCEpTION waits for
        # this answer before it asks a trainable recommender for anything.
        await _message(request, TrainingRequest, max_bytes)
        return Response(status_code=204)

    routes = [
        Route("/", describe),
        Route("/analyse", analyse, methods=["POST"]),
        Route("/predict", predict, methods=["POST"]),
        Route("/train", train, methods=["POST"]),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _refusal})


def new_server(app: Starlette, turns: Turns) -> uvicorn.Server:
    # Java's client sends `Upgrade: h2c`, on which httptools loses the body. h11 keeps it.
    config = uvicorn.Config(app, http="h11", ws="none", lifespan="off", log_level="error")
    # A client that is slow to send or to read must not keep the server from stopping.
    config.timeout_graceful_shutdown = 2
    server = uvicorn.Server(config)
    turns.is_stopping = lambda: server.should_exit
    return server


def listen(host: str, port: int) -> socket.socket:
    return socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
    )
