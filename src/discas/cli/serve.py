"""`discas serve`: analyses over HTTP, and a recommender for INCEpTION."""

from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from discas.cli.options import Overrides, PipelineName
from discas.cli.terminal import tell
from discas.core.errors import ConfigurationError, missing_extra
from discas.core.limits import MAX_REQUEST_BYTES

_MEGABYTE = 1_000_000


def serve(
    pipeline: PipelineName,
    host: Annotated[
        str,
        typer.Option(
            "--host",
            metavar="ADDRESS",
            help="The address to listen on. Any but this machine's own needs $DISCAS_TOKEN.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8765,
    max_request_mb: Annotated[
        int, typer.Option("--max-request-mb", min=1, metavar="N", help="The largest request.")
    ] = MAX_REQUEST_BYTES // _MEGABYTE,
    workers: Annotated[
        int,
        typer.Option(
            "--workers",
            min=1,
            metavar="N",
            help="The requests to work on at once. One more process keeps short ones moving.",
        ),
    ] = 1,
    queue: Annotated[
        int,
        typer.Option("--queue", min=0, metavar="N", help="The requests that may wait."),
    ] = 64,
    overrides: Overrides = None,
) -> None:
    """Analyse documents over HTTP, and suggest annotations to INCEpTION as its recommender."""
    if not all(map(find_spec, ("starlette", "uvicorn", "python_multipart"))):
        raise missing_extra("discas serve", "serve")
    import asyncio

    from discas.engine.config.descriptors import load_pipeline
    from discas.engine.pipeline import Pipeline
    from discas.server.access import token_for
    from discas.server.app import Service, listen
    from discas.server.pool import Pool

    token = token_for(host)
    checked = Pipeline(load_pipeline(pipeline, overrides or ()))
    pool = Pool(checked.spec, workers, queue)
    service = Service(checked, pool, token, max_request_mb * _MEGABYTE)
    try:
        listener = listen(host, port)
    except OSError as error:
        raise ConfigurationError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Choose another with --host "
            "or --port."
        ) from None
    address, port = listener.getsockname()[:2]
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}"

    def announce() -> None:
        tell(f"Listening on {url}")
        if token:
            tell(
                "Clients send `Authorization: Bearer TOKEN`. INCEpTION's URL ends in /token/TOKEN."
            )

    with listener, suppress(KeyboardInterrupt):
        asyncio.run(service.run(listener, announce))
